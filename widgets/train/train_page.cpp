#include "widgets/train/train_page.h"

#include "core/run/run_data.h"
#include "core/run/training/branch.h"
#include "core/run/training/verify.h"
#include "widgets/base/banner.h"
#include "widgets/base/files_in_use.h"
#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/plots/plot.h"
#include "widgets/runs/state_text.h"
#include "widgets/train/disk_prompt.h"
#include "widgets/train/epoch_bar.h"
#include "widgets/train/run_chart.h"
#include "widgets/train/run_dialogs.h"

#include <QCheckBox>
#include <QComboBox>
#include <QProgressBar>

namespace cairn {
namespace {

using Activity = SessionStatus::Activity;
using State = RunSummary::State;
using Tone = Banner::Tone;

constexpr std::array paces{0, 500, 100, 20, 5, 1};

} // namespace

TrainPage::TrainPage(Training& training)
    : m_training(training),
      m_title(heading()),
      m_state(caption()),
      m_epochs(new EpochBar([this] { return run(); })),
      m_progress(named(new QProgressBar, tr("Progress"))),
      m_banner(new Banner),
      m_chart(new RunChart),
      m_caveats(new Banner(false)) {
    m_progress->setTextVisible(false);
    m_progress->setFixedHeight(6);
    m_progress->setMaximum(1000);
    setLayout(column({controls(),
                      row({m_title, {m_state, 1}}),
                      m_progress,
                      new DiskPrompt(training),
                      m_banner,
                      {m_chart, 1},
                      m_caveats,
                      m_epochs,
                      runTools()},
                     12));
    const auto locate = [this](const QString& path) { std::function{m_retry}(path.toStdString()); };
    m_retry = [](const Path&) {};
    m_banner->watch(training.launching(), locate);
    m_banner->watch(m_replaying, locate);
    m_banner->watch(m_reading);
    connect(m_chart->plot(), &Plot::picked, m_epochs, &EpochBar::pick);
    connect(m_epochs, &EpochBar::changed, this, &TrainPage::refresh);
    connect(m_epochs, &EpochBar::compareRequested, this, &TrainPage::compareRequested);
    connect(m_epochs, &EpochBar::evaluateRequested, this, &TrainPage::evaluateRequested);
    connect(m_epochs, &EpochBar::saveRequested, this,
            [this](std::int64_t epoch, const Path& file) { saveEpoch(epoch, file); });
    connect(m_epochs, &EpochBar::branchRequested, this,
            [this](std::int64_t epoch, const auto& overrides) { branch(epoch, overrides); });
    connect(&training, &Training::advanced, this, [this, drawn = std::tuple<std::int64_t, Activity, bool>()]() mutable {
        // Within an epoch only the progress moves, and drawing the curves again would take a core from training.
        const std::tuple now(m_training.status().epoch, m_training.status().activity, m_training.session() != nullptr);
        if (std::exchange(drawn, now) != now || !m_training.session())
            refresh();
        else if (showsLiveRun())
            showProgress(*run());
    });

    connect(&training, &Training::began, this, [this] {
        m_reading.cancel();
        m_stored.reset();
        m_epochs->forget();
        m_banner->say(Tone::Note, linesText(run()->notes));
        m_chart->plot()->resetView();
        refresh();
    });
    connect(&training, &Training::ended, this, [this] {
        if (!m_training.status().problem.empty())
            m_banner->say(Tone::Error, qs(m_training.status().problem));
        refresh();
    });
    refresh();
}

QLayout* TrainPage::controls() {
    m_train = emphasised(button(tr("Train"), tr("Start a new run of the experiment on the right (Ctrl+R)."), this,
                                [this] { emit trainRequested(false); }));
    m_pause = button(tr("Pause"), {}, this, [this] { pauseOrProceed(); });
    m_step = button(tr("Step"), tr("Train one epoch, and pause."), this, [this] { step(); });
    m_stop =
        button(tr("Stop"), tr("The run is saved, and can be resumed exactly."), this, [this] { m_training.stop(); });
    m_resume =
        button(tr("Resume"), tr("Go on from the latest checkpoint, as if the run had never stopped."), this, [this] {
            const Path folder = run()->path;
            if (run()->state == State::Finished || run()->state == State::EarlyStopped)
                askHowFar(this, *run(), [=, this](const ResumeOptions& options) { resume(folder, options); });
            else
                resume(folder);
        });
    QStringList names;
    for (const int pace : paces)
        names << (pace == 0 ? tr("Full speed") : countText(pace, tr("%1 epoch a second"), tr("%1 epochs a second")));
    m_pace = choice(tr("Pace. It slows a run down for watching, and changes no number."), names, this,
                    [this](int index) { setPace(paces[index]); });
    setFocusProxy(m_train);
    for (const auto& [control, keys] : {std::pair(m_train, tr("Ctrl+R")),
                                        {m_pause, tr("F6")},
                                        {m_step, tr("F7")},
                                        {m_stop, tr("Ctrl+.")},
                                        {m_resume, tr("F8")}}) {
        QAction* action = m_commands.emplace_back(new QAction(control));
        action->setShortcut(keys);
        connect(action, &QAction::triggered, control, &QPushButton::click);
    }
    return row({m_train, m_pause, m_step, m_stop, m_resume, Spring(), m_pace});
}

QLayout* TrainPage::runTools() {
    m_measure =
        choice(tr("What to plot"), {tr("Loss"), tr("Accuracy"), tr("Learning rate"), tr("AUC")}, this, [this](int) {
            m_chart->plot()->resetView();
            refresh();
        });
    auto* logarithmic = new QCheckBox(tr("Log axis"));
    connect(logarithmic, &QCheckBox::toggled, m_chart->plot(), &Plot::setLogarithmic);
    // On a linear axis a divergence flattens all that came before it.
    connect(&m_training, &Training::ended, logarithmic, [=, this] {
        if (m_training.view().state != State::Diverged || logarithmic->isChecked())
            return;
        logarithmic->setChecked(true);
        connect(
            &m_training, &Training::began, logarithmic, [=] { logarithmic->setChecked(false); },
            Qt::SingleShotConnection);
    });
    m_rate = button(tr("Change rate…"), tr("Set another learning rate from the next epoch on."), this, [this] {
        askForRate(this, run()->curves.rate->y.back(), [this](double rate) {
            if (Session* session = m_training.session())
                session->setLearningRate(rate);
        });
    });
    m_verify = button(tr("Verify"),
                      tr("Train the run again from its record, and check every number. With two epochs picked, only "
                         "the stretch between them."),
                      this, [this] { verify(); });
    m_compare = button(tr("Best against latest"), tr("Compare the two checkpoints."), this, [this] {
        emit compareRequested({RunFolder(run()->path).best()}, {RunFolder(run()->path).latest()});
    });
    m_reuse = button(tr("Use its settings"), tr("Copy this run's experiment into the form on the right."), this,
                     [this] { emit settingsRequested(*run()); });
    return row({m_measure, logarithmic, Spring(), m_rate, m_reuse, m_verify, m_compare});
}

const RunView* TrainPage::run() const {
    return m_stored ? &*m_stored : showsLiveRun() ? &m_training.view() : nullptr;
}

void TrainPage::setPace(int epochsPerSecond) {
    m_pace->setCurrentIndex(static_cast<int>(std::ranges::find(paces, epochsPerSecond) - paces.begin()));
    m_training.setPace(epochsPerSecond);
}

void TrainPage::showRun(const Path& folder) {
    const bool isOther = !run() || run()->path != folder;
    if (isOther) {
        m_epochs->forget();
        m_replaying.cancel();
        m_chart->plot()->resetView();
    }
    if (m_training.session() && folder == m_training.view().path) {
        m_reading.cancel();
        m_stored.reset();
        return refresh();
    }
    m_reading.start(
        isOther ? tr("Opening the run…") : QString(), [folder](const Progress&) { return readRunView(folder); },
        [this, isOther](RunView view) {
            m_stored = std::move(view);
            if (isOther) {
                m_epochs->forget();
                m_banner->say(Tone::Warning, linesText(m_stored->notes));
                emit runLoaded(*m_stored);
            }
            refresh();
            if (!m_stored->context)
                completeStoredRun();
        },
        isOther ? Job::Urgency::Replace : Job::Urgency::Follow);
}

/// A run of format 1 does not record what limits its scores, which takes its data to work out.
void TrainPage::completeStoredRun() {
    m_completing.start(
        {},
        [folder = m_stored->path](const Progress& progress) {
            RunRecord record = openRun(folder).record;
            loadRunData(record, {}, progress);
            return record.context;
        },
        [this, folder = m_stored->path](const std::optional<ScoreContext>& context) {
            if (m_stored && m_stored->path == folder) {
                m_stored->context = context;
                refresh();
            }
        });
}

void TrainPage::resume(const Path& folder, const ResumeOptions& options) {
    m_retry = [=, this](const Path& moved) { resume(folder, {options.overrides, moved}); };
    m_training.launch([=](const Progress& progress) { return resumeRun(folder, options, progress); });
}

void TrainPage::pauseOrProceed() {
    if (m_training.status().activity == Activity::Training)
        m_training.session()->pause();
    else
        m_training.session()->proceed();
}

void TrainPage::step() {
    if (Session* session = m_training.session())
        session->stepOneEpoch();
    else
        emit trainRequested(true);
}

void TrainPage::saveEpoch(std::int64_t epoch, const Path& file, const Path& movedData) {
    m_retry = [=, this](const Path& moved) { saveEpoch(epoch, file, moved); };
    m_replaying.start(
        tr("Rebuilding the epoch…"),
        [=, folder = run()->path](const Progress& progress) {
            Replayer replayer(openRun(folder), nullptr, movedData);
            replayer.saveEpoch(epoch, file, progress);
            return tr("Saved epoch %1 as %2. %3").arg(countText(epoch), qs(file), linesText(replayer.notes()));
        },
        m_banner->announcer());
}

void TrainPage::branch(std::int64_t epoch, const std::vector<std::string>& overrides, const Path& movedData) {
    m_retry = [=, this](const Path& moved) { branch(epoch, overrides, moved); };
    m_training.launch([=, folder = run()->path](const Progress& progress) {
        Replayer parent(openRun(folder), nullptr, movedData);
        return branchRun(parent, epoch, overrides, branchFolder(folder, epoch), progress);
    });
}

void TrainPage::verify(const Path& movedData) {
    m_retry = [this](const Path& moved) { verify(moved); };
    m_replaying.start(
        tr("Training the run again, to compare…"),
        [=, folder = run()->path, stretch = m_epochs->picked()](const Progress& progress) {
            Replayer replayer(openRun(folder), nullptr, movedData);
            return stretch.size() == 2
                       ? verifyRun(replayer, std::ranges::min(stretch), std::ranges::max(stretch), progress)
                       : verifyRun(replayer, {}, {}, progress);
        },
        [this](const Verification& found) {
            m_banner->say(found.identical ? Tone::Good : Tone::Error, qs(found.summary));
        });
}

void TrainPage::refresh() {
    const RunView* const shown = run();
    const bool isLive = m_training.session() && showsLiveRun();
    const bool isIdle = !m_training.isActive();
    m_train->setEnabled(isIdle);
    m_pause->setEnabled(m_training.session());
    m_pause->setText(m_training.session() && m_training.status().activity != Activity::Training ? tr("Continue")
                                                                                                : tr("Pause"));
    m_step->setEnabled(isIdle || m_training.session());
    m_stop->setEnabled(!isIdle);
    m_resume->setEnabled(isIdle && shown && shown->state != State::Training && shown->state != State::Diverged);
    m_rate->setVisible(isLive && !shown->curves.rate->y.empty());
    m_verify->setEnabled(shown && shown->epoch > 0 && shown->state != State::Training);
    m_compare->setEnabled(shown && shown->best.hasEpoch() && shown->epoch > 0);

    m_reuse->setVisible(shown && !isLive);
    for (QAction* action : m_commands) {
        const auto* control = static_cast<const QPushButton*>(action->parent());
        action->setText(control->text());
        action->setEnabled(control->isEnabled());
    }
    if (!shown) {
        m_title->setText(tr("Ready"));
        m_state->setText(tr("Press Train, or drop a table, a folder of images or a checkpoint here."));
        m_progress->setValue(0);
        return;
    }
    for (const auto& [measure, isMeasured] : {std::pair(RunChart::Measure::Accuracy, shown->hasClasses()),
                                              {RunChart::Measure::Auc, shown->experiment.monitor == Monitor::Auc}}) {
        const auto index = static_cast<int>(measure);
        m_measure->setItemData(index, isMeasured ? QVariant() : QVariant(0), Qt::UserRole - 1);
        if (m_measure->currentIndex() == index && !isMeasured && shown->epoch > 0)
            m_measure->setCurrentIndex(0);
    }
    markFilesInUse(this, {shown->path});
    m_caveats->caution(shown->caveats());
    m_chart->showRun(*shown, static_cast<RunChart::Measure>(m_measure->currentIndex()), m_epochs->picked());
    showProgress(*shown);
}

void TrainPage::showProgress(const RunView& run) {
    const bool isLive = m_training.session() && showsLiveRun();
    const bool isPaused = isLive && m_training.status().activity != Activity::Training;
    QStringList parts{isPaused                                  ? tr("paused")
                      : run.state == State::Training && !isLive ? tr("training in another process")
                                                                : stateText(run.state),
                      tr("epoch %1 of %2").arg(countText(run.epoch), countText(run.experiment.epochs))};
    if (const auto left = patienceLeft(run.experiment, run.epoch, run.best, run.origin.epoch);
        left && run.state == State::Training)
        parts << tr("patience %1 of %2 left").arg(countText(*left), countText(*run.experiment.patience));
    if (const auto seconds = m_training.secondsLeft(); seconds && isLive && !isPaused)
        parts << (run.experiment.patience ? tr("at most %1 left") : tr("%1 left")).arg(qs(formatDuration(*seconds)));
    if (run.origin.kind == Origin::Kind::Weights)
        parts << tr("from %1").arg(qs(run.origin.source.filename()));
    if (!run.variant.empty())
        parts << qs(joined(run.variant, "  ")).simplified();
    else if (run.state != State::Training && run.epoch > 0 && m_epochs->picked().empty())
        parts << tr("click the curve for any epoch");
    m_title->setText(
        qs(run.variant.empty() ? run.path.filename() : run.path.parent_path().filename() / run.path.filename()));
    m_title->setToolTip(asRichText(qs(run.path)));
    m_state->setText(parts.join("  ·  "));
    const double done = static_cast<double>(run.epoch) + (isLive ? m_training.status().epochFraction : 0);
    m_progress->setValue(qRound(1000 * std::min(1.0, done / static_cast<double>(run.experiment.epochs))));
}

} // namespace cairn
