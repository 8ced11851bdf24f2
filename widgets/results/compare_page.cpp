#include "widgets/results/compare_page.h"

#include "core/base/lists.h"
#include "core/run/library/summary.h"
#include "core/run/run_data.h"
#include "widgets/base/banner.h"
#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/base/table_view.h"
#include "widgets/base/theme.h"
#include "widgets/checkpoints/checkpoint_picker.h"
#include "widgets/experiment/draft.h"
#include "widgets/plots/plot.h"
#include "widgets/results/behaviour_view.h"
#include "widgets/results/weights_view.h"

#include <QSlider>
#include <QTabWidget>

namespace cairn {
namespace {

enum Tab { Weights, Behaviour, Line, Differences };

ComparedCheckpoint comparedAt(CheckpointOpener& opener, const CheckpointRef& ref, const Experiment& draft,
                              const Path& movedData, const Progress& progress) {
    if (!ref.run().empty()) {
        try {
            return comparedFrom(opener.model(ref, {.movedData = movedData}, progress));
        } catch (const Error&) {
            // A file can still be compared by its weights.
            if (ref.epoch)
                throw;
        }
    }
    const WeightFile file = openWeights(ref.path, ref.location);
    return comparedFrom(file, {file.own ? std::nullopt : std::optional(draft), {}, movedData}, progress);
}

} // namespace

struct ComparePage::Outcome {
    Comparison comparison;
    std::vector<std::int64_t> changedRows;
    /// Of B and of its run; 0 if it has none.
    std::int64_t epoch = 0;
    std::int64_t lastEpoch = 0;
};

ComparePage::ComparePage(const Draft& draft, const std::function<Path()>& currentRun)
    : m_draft(draft),
      m_a(new CheckpointPicker(tr("Checkpoint A"), currentRun)),
      m_b(new CheckpointPicker(tr("Checkpoint B"), currentRun)),
      m_slider(named(new QSlider(Qt::Horizontal), tr("Epoch of B"))),
      m_status(new Banner),
      m_verdict(named(heading({}, 1.1), tr("Verdict"))),
      m_notes(caption()),
      m_caveats(new Banner(false)),
      m_empty(hint(tr("Choose two checkpoints above,\nor press \"Best against latest\" under a run's curve."))),
      m_tabs(new QTabWidget),
      m_weights(new WeightsView),
      m_behaviour(new BehaviourView),
      m_line(new Plot(tr("Loss from A to B"))),
      m_differences(new TableView(tr("Differences"))) {
    m_verdict->setWordWrap(true);
    m_notes->setWordWrap(true);
    m_slider->setToolTip(tr("Move B through the epochs of its run"));
    m_slider->setEnabled(false);
    m_tabs->addTab(m_weights, tr("Weights"));
    m_tabs->addTab(m_behaviour, tr("Behaviour"));
    m_tabs->addTab(m_line, tr("From A to B"));
    m_tabs->addTab(m_differences, tr("Structure and settings"));
    m_tabs->hide();
    setLayout(column({row({heading("A"), m_a, heading("B"), m_b, {m_slider, 1}}),
                      m_status,
                      m_verdict,
                      m_notes,
                      m_caveats,
                      {m_empty, 1},
                      {m_tabs, 1}},
                     12));
    m_b->setMinimumWidth(fontMetrics().averageCharWidth() * 34);
    m_status->watch(m_comparing, [this](const QString& path) { refresh(Job::Urgency::Replace, path.toStdString()); });
    m_status->watch(m_tracing);
    for (const CheckpointPicker* picker : {m_a, m_b})
        connect(picker, &CheckpointPicker::picked, this, [this] { refresh(Job::Urgency::Replace); });
    connect(&draft, &Draft::changed, this, &ComparePage::followDraft);
    connect(m_tabs, &QTabWidget::currentChanged, this, &ComparePage::traceLine);
    connect(m_slider, &QSlider::valueChanged, this, [this](int epoch) {
        m_b->setCheckpoint({m_b->checkpoint().run(), epoch});
        refresh(Job::Urgency::Follow);
    });
}

void ComparePage::compare(const CheckpointRef& a, const CheckpointRef& b) {
    m_a->setCheckpoint(a);
    m_b->setCheckpoint(b);
    refresh(Job::Urgency::Replace);
}

void ComparePage::showEvent(QShowEvent*) {
    followDraft();
}

void ComparePage::followDraft() {
    const Experiment& now = m_draft.experiment();
    if (isVisible() && m_usedDraft &&
        (m_usedDraft->network != now.network || m_usedDraft->data != now.data ||
         m_usedDraft->data.splitSeed.value_or(m_usedDraft->seed) != now.data.splitSeed.value_or(now.seed) ||
         m_usedDraft->recipe.loss != now.recipe.loss))
        refresh(Job::Urgency::Replace);
}

void ComparePage::refresh(Job::Urgency urgency, const Path& movedData) {
    if (m_a->checkpoint().path.empty() || m_b->checkpoint().path.empty())
        return;
    const bool isSliding = urgency == Job::Urgency::Follow;
    const bool areOfRuns = !m_a->checkpoint().run().empty() && !m_b->checkpoint().run().empty();
    m_usedDraft = areOfRuns ? std::nullopt : std::optional(m_draft.experiment());
    if (!isSliding) {
        // What is on show belongs to other checkpoints.
        m_slider->setEnabled(false);
        m_tabs->hide();
        m_verdict->clear();
        m_notes->clear();
        m_caveats->caution({});
        m_empty->clear();
        m_empty->show();
    }
    m_comparing.start(
        m_slider->isSliderDown() ? QString() : tr("Comparing…"),
        [=, opener = m_opener, a = m_a->checkpoint(), b = m_b->checkpoint(),
         draft = m_draft.experiment()](const Progress& progress) {
            const ComparedCheckpoint first = comparedAt(*opener, a, draft, movedData, progress.part(0, 3));
            const ComparedCheckpoint second = comparedAt(*opener, b, draft, movedData, progress.part(1, 3));
            Outcome outcome{cairn::compare(first, second, progress.part(2, 3))};
            if (outcome.comparison.scores)
                outcome.changedRows = outcome.comparison.scores->changedRows();
            if (!isSliding && second.experiment && !b.run().empty()) {
                outcome.epoch = b.epoch ? *b.epoch : loadRunCheckpoint(b.path).state.epoch();
                outcome.lastEpoch = summariseRun(b.run()).epoch;
            }
            return outcome;
        },
        [=, this](Outcome outcome) { showOutcome(std::move(outcome), !isSliding); }, urgency);
}

void ComparePage::showOutcome(Outcome outcome, bool movesSlider) {
    Comparison& comparison = outcome.comparison;
    if (movesSlider) {
        const QSignalBlocker quiet(m_slider);
        m_slider->setRange(1, static_cast<int>(std::clamp<std::int64_t>(outcome.lastEpoch, 1, INT_MAX)));
        m_slider->setPageStep(std::max(1, m_slider->maximum() / 20));
        m_slider->setValue(static_cast<int>(outcome.epoch));
        m_slider->setEnabled(outcome.lastEpoch > 1);
    }
    m_verdict->setText(qs(comparison.verdict));
    m_notes->setText(qs(joined(comparison.notes, " ")));
    m_caveats->caution(comparison.scores ? comparison.scores->caveats : std::vector<std::string>());
    m_empty->hide();
    m_tabs->show();
    m_weights->setDiff(comparison.weights);
    showDifferences(comparison);
    m_scores = comparison.scores ? std::make_shared<const ScoreComparison>(std::move(*comparison.scores)) : nullptr;
    if (m_scores)
        m_behaviour->setScores(m_scores, std::move(outcome.changedRows));
    m_tabs->setTabEnabled(Behaviour, m_scores != nullptr);
    m_tabs->setTabEnabled(Line, m_scores && comparison.weights.structure().empty());
    if (movesSlider)
        m_line->setChart({});
    traceLine();
    emit compared();
}

void ComparePage::showDifferences(const Comparison& comparison) {
    std::vector<std::vector<Cell>> cells =
        mapped(comparison.settings, [](const SettingChange& change) -> std::vector<Cell> {
            return {qs(change.key), qs(change.before), qs(change.after)};
        });
    const auto described = [](const std::optional<Array>& tensor) {
        return tensor ? qs(concat(dtypeName(tensor->dtype()), ' ', formatShape(tensor->shape()))) : tr("absent");
    };
    for (const TensorDiff& tensor : comparison.weights.tensors)
        if (described(tensor.a) != described(tensor.b))
            cells.push_back({qs(tensor.name), described(tensor.a), described(tensor.b)});
    if (cells.empty())
        cells.push_back({{tr("Nothing differs but the numbers."), colours::neutral}});
    m_differences->setRows(Rows::of({tr("What differs"), "A", "B"}, std::move(cells)));
}

void ComparePage::traceLine() {
    if (m_tabs->currentIndex() != Line || !m_scores)
        return m_tracing.cancel();
    constexpr int points = 21;
    m_tracing.start(
        m_slider->isSliderDown() ? QString() : tr("Scoring the points between A and B…"),
        [scores = m_scores](const Progress& progress) { return lossAlongLine(*scores, points, progress); },
        [this](const std::vector<double>& losses) {
            if (losses.empty())
                return m_line->setChart(
                    {tr("There is no line between networks that differ in their layers or their scaling.")});
            auto trace = std::make_shared<Trace>();
            for (const double loss : losses)
                trace->append(static_cast<double>(trace->x.size()) / (points - 1), loss);
            m_line->setChart(
                {tr("share of the way from A's weights to B's"),
                 tr("validation loss"),
                 {{tr("loss"), colours::good, trace}},
                 {{Mark::Shape::Rule, 0, 0, seriesColour(0), "A"}, {Mark::Shape::Rule, 1, 0, seriesColour(1), "B"}}});
        },
        m_slider->isSliderDown() ? Job::Urgency::Follow : Job::Urgency::Replace);
}

} // namespace cairn
