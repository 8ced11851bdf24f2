#include "widgets/lessons/lessons_page.h"

#include "widgets/base/banner.h"
#include "widgets/base/file_dialogs.h"
#include "widgets/base/layouts.h"
#include "widgets/base/question.h"
#include "widgets/base/strings.h"
#include "widgets/base/theme.h"
#include "widgets/experiment/draft.h"
#include "widgets/lessons/lesson_stage.h"
#include "widgets/lessons/step_panel.h"

#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QShortcut>
#include <QSpinBox>

namespace cairn {

constexpr double usualScale = 1.12;

/// The trainings of the step that is running, as far as they have come.
struct LessonsPage::Feed {
    std::mutex mutex;
    std::vector<ActionResult> trainings;
    bool isFresh = false;

    /// Slows the training down to where it can be watched.
    void take(const ActionResult& soFar) {
        const Trained& run = std::get<Trained>(soFar.view);
        if (soFar.label.empty())
            return;
        const double seconds = run.epochs.empty() ? (run.record.experiment.epochs > 100 ? 1.6 : 0.5) : 4;
        std::this_thread::sleep_for(
            std::chrono::duration<double>(seconds / static_cast<double>(run.record.experiment.epochs)));
        const std::lock_guard lock(mutex);
        if (trainings.empty() || trainings.back().name != soFar.name)
            trainings.emplace_back();
        trainings.back() = soFar;
        isFresh = true;
    }
};

LessonsPage::LessonsPage(const Draft& draft)
    : m_draft(draft),
      m_header(holding(header())),
      m_title(heading()),
      m_status(new Banner),
      m_panel(new StepPanel),
      m_stage(new LessonStage) {
    setFont(scaledFont(font(), usualScale));
    m_title->setFont(scaledFont(font(), 1.25, true));
    m_title->setWordWrap(true);
    setFocusPolicy(Qt::StrongFocus);
    setLayout(
        column({m_header, m_status, {row({{column({m_title, {m_panel, 1}, footer()}), 2}, {m_stage, 3}}), 1}}, 12));
    m_panel->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_stage->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_status->watch(m_job);
    connect(&m_job, &Job::ended, &m_frames, &QTimer::stop);
    connect(&m_job, &Job::ended, this, &LessonsPage::updateButtons);
    m_frames.setTimerType(Qt::PreciseTimer);
    connect(&m_frames, &QTimer::timeout, this, &LessonsPage::showFeed);
    connect(m_panel, &StepPanel::runRequested, this, &LessonsPage::run);
    connect(m_panel, &StepPanel::controlChanged, this, [this](const std::string& name, std::int64_t position) {
        m_setup.controls[name] = position;
        if (m_hasOutcome || m_job.isBusy())
            run();
    });
    // These are also the keys that a presenter's clicker sends.
    for (const Qt::Key key : {Qt::Key_Right, Qt::Key_PageDown})
        new QShortcut(key, this, this, &LessonsPage::advance);
    for (const Qt::Key key : {Qt::Key_Left, Qt::Key_PageUp})
        new QShortcut(key, this, this, &LessonsPage::retreat);
    new QShortcut(Qt::Key_Escape, this, this, [this] { setPresenting(false); });
    startLesson(0);
}

QLayout* LessonsPage::header() {
    m_chooser = choice(tr("Lesson"), {}, this, [this](int index) { startLesson(index); });
    m_chooser->setMaxVisibleItems(20);
    for (const Lesson& listed : m_lessons) {
        m_chooser->addItem(QString("%1. %2").arg(m_chooser->count() + 1).arg(qs(listed.title)));
        m_chooser->setItemData(m_chooser->count() - 1, asRichText(qs(listed.summary)), Qt::ToolTipRole);
    }
    m_seed = named(new QSpinBox, tr("Seed of the lesson"));
    m_seed->setRange(0, 999'999);
    m_seed->setPrefix(tr("Seed "));
    m_seed->setKeyboardTracking(false);
    connect(m_seed, &QSpinBox::valueChanged, this, [this](int seed) {
        m_setup.seed = seed;
        showStep(m_step);
    });
    m_ownData = new QCheckBox(tr("On my table"));
    m_ownData->setToolTip(asRichText(tr("Use the table and the target of the workbench's experiment.")));
    connect(m_ownData, &QCheckBox::clicked, this, &LessonsPage::chooseData);
    m_workbench = button(tr("Open in workbench"),
                         tr("Make the last training the workbench's experiment, without any deliberate fault."), this,
                         [this] { emit workbenchRequested(*m_trained); });
    QPushButton* open = button(tr("Open a lesson…"), {}, this, [this] {
        askForFile(this, tr("Choose a lesson"), tr("Lessons (*.toml)"), [this](const Path& file) { openFile(file); });
    });
    return row({m_chooser, m_seed, m_ownData, Spring(), open, m_workbench});
}

QLayout* LessonsPage::footer() {
    m_back = button(tr("Back"), tr("Left arrow"), this, [this] { retreat(); });
    m_runButton = button(tr("Run"), tr("Right arrow"), this, [this] { run(); });
    m_next = emphasised(button(tr("Next"), tr("Right arrow"), this, [this] { advance(); }));
    m_present =
        button(tr("Present"), tr("Full screen, with large type. The arrow keys go through the lesson, and Esc leaves."),
               this, [this] { setPresenting(!m_header->isHidden()); });
    return row({m_back, m_runButton, m_next, Spring(), m_present});
}

const Lesson& LessonsPage::lesson() const {
    return m_lessons[m_chooser->currentIndex()];
}

void LessonsPage::openFile(const Path& file) {
    m_status->attempt([&] {
        m_lessons.push_back(loadLesson(file.string()));
        m_chooser->addItem(qs(m_lessons.back().title));
        startLesson(m_chooser->count() - 1);
        return QString();
    });
}

void LessonsPage::setPresenting(bool presenting) {
    if (presenting == m_header->isHidden())
        return;
    m_header->setVisible(!presenting);
    m_present->setText(presenting ? tr("Leave") : tr("Present"));
    setFont(scaledFont(QApplication::font(), presenting ? 1.6 : usualScale));
    m_title->setFont(scaledFont(font(), 1.25, true));
    setFocus();
    emit presentingChanged(presenting);
}

void LessonsPage::startLesson(int index) {
    m_chooser->setCurrentIndex(index);
    m_run = std::make_shared<LessonRun>(lesson());
    m_setup = {};
    m_trained.reset();
    const QSignalBlocker quiet(m_seed);
    m_seed->setValue(static_cast<int>(std::min<std::int64_t>(lesson().experiment.seed, m_seed->maximum())));
    m_ownData->setChecked(false);
    m_ownData->setEnabled(lesson().ownData != Lesson::OwnData::None);
    showStep(0);
    setFocus();
}

void LessonsPage::chooseData(bool own) {
    const auto use = [this](const std::optional<DataSpec>& spec) {
        m_setup.data = spec;
        m_ownData->setChecked(spec.has_value());
        showStep(m_step);
    };
    use(std::nullopt);
    const std::shared_ptr<const Dataset> data = m_draft.data().dataset;
    if (!own)
        return;
    if (!data || data->preprocessing.columns.empty())
        return m_status->say(Banner::Tone::Note, tr("First choose a table and its target, on the Train page."));
    if (lesson().ownData == Lesson::OwnData::Table)
        return use(data->spec);
    auto* question =
        new Question(this, tr("Two columns"), tr("The plane is made of two columns of numbers."), tr("Use these"));
    const std::array axes{new QComboBox, new QComboBox};
    for (const InputColumn& column : data->preprocessing.columns)
        for (QComboBox* axis : axes)
            if (column.kind == ColumnKind::Number)
                axis->addItem(qs(column.name));
    axes[1]->setCurrentIndex(1);
    question->addField(tr("One"), axes[0]);
    question->addField(tr("The other"), axes[1]);
    question->ask([=] {
        if (axes[1]->currentIndex() < 0 || axes[0]->currentIndex() == axes[1]->currentIndex())
            throw Error(tr("Choose two different columns.").toStdString());
        DataSpec spec = data->spec;
        spec.standardise = true;
        spec.fitRows = std::min<std::int64_t>(600, data->of(Split::Fit).rows);
        for (const InputColumn& column : data->preprocessing.columns)
            if (qs(column.name) != axes[0]->currentText() && qs(column.name) != axes[1]->currentText())
                spec.ignore.push_back(column.name);
        use(spec);
    });
}

void LessonsPage::showStep(std::size_t step) {
    m_job.cancel();
    m_step = step;
    m_hasOutcome = false;
    const LessonStep& shown = lesson().steps[step];
    m_title->setText(lesson().steps.size() > 1
                         ? tr("%1 of %2: %3").arg(step + 1).arg(lesson().steps.size()).arg(qs(shown.title))
                         : qs(shown.title));
    m_status->hide();
    m_panel->showStep(shown, m_setup);
    m_stage->showResults(
        {}, qs(lesson().title) + "\n\n" +
                (shown.choices.empty() ? tr("Press Run.") : tr("Predict first. Then Cairn runs it for real.")));
    updateButtons();
}

void LessonsPage::run() {
    m_feed = std::make_shared<Feed>();
    m_job.start(
        {},
        [run = m_run, step = m_step, setup = m_setup, feed = m_feed](const Progress& progress) {
            return run->perform(step, setup, progress, [&](const ActionResult& soFar) { feed->take(soFar); });
        },
        [this](const StepOutcome& outcome) {
            m_hasOutcome = true;
            for (const ActionResult& result : outcome.results)
                if (const auto* trained = std::get_if<Trained>(&result.view))
                    m_trained = trained->record.experiment;
            // A frozen layer is how a lesson plays the layer in a plain list.
            if (m_trained)
                m_trained->recipe.freeze.clear();
            m_panel->showOutcome(lesson().steps[m_step], outcome);
            m_stage->showResults(outcome.results);
            updateButtons();
            emit stepPerformed();
        });
    m_frames.start(25);
    setFocus();
    updateButtons();
}

void LessonsPage::showFeed() {
    std::unique_lock lock(m_feed->mutex);
    if (!std::exchange(m_feed->isFresh, false))
        return;
    const std::vector<ActionResult> trainings = m_feed->trainings;
    lock.unlock();
    m_stage->showResults(trainings);
}

void LessonsPage::advance() {
    if (m_job.isBusy())
        return;
    if (!m_hasOutcome)
        run();
    else if (m_step + 1 < lesson().steps.size())
        showStep(m_step + 1);
    else if (m_chooser->currentIndex() + 1 < m_chooser->count())
        startLesson(m_chooser->currentIndex() + 1);
}

void LessonsPage::retreat() {
    showStep(m_step > 0 && !m_hasOutcome ? m_step - 1 : m_step);
}

void LessonsPage::updateButtons() {
    m_back->setEnabled(m_step > 0 || m_hasOutcome);
    m_runButton->setEnabled(!m_job.isBusy());
    m_next->setEnabled(m_hasOutcome && !m_job.isBusy() &&
                       (m_step + 1 < lesson().steps.size() || m_chooser->currentIndex() + 1 < m_chooser->count()));
    m_next->setText(m_step + 1 < lesson().steps.size() ? tr("Next") : tr("Next lesson"));
    m_workbench->setEnabled(m_trained.has_value());
}

} // namespace cairn
