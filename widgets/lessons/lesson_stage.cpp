#include "widgets/lessons/lesson_stage.h"

#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/base/table_view.h"
#include "widgets/base/theme.h"
#include "widgets/checkpoints/checkpoint_view.h"
#include "widgets/checkpoints/load_report_view.h"
#include "widgets/experiment/module_diagram.h"
#include "widgets/experiment/network_diagram.h"
#include "widgets/lessons/playground.h"
#include "widgets/plots/plot.h"
#include "widgets/train/run_chart.h"

namespace cairn {
namespace {

QWidget* widgetFor(const Trained&, const QString&) {
    return nullptr;
}

QWidget* widgetFor(const Network& network, const QString&) {
    if (network.isFromPython()) {
        auto* modules = new ModuleDiagram;
        modules->setOutline(std::make_shared<const ModuleOutline>(moduleOutlineOf(network, network.graph())));
        return holding(column({heading(describeCounts(network), 1), modules}));
    }
    auto* diagram = new NetworkDiagram;
    diagram->setNetwork(network);
    return holding(column({heading(describeCounts(network), 1), diagram}));
}

QWidget* widgetFor(LoadReport report, const QString&) {
    auto* view = new LoadReportView;
    report.notes.clear();
    view->setReport(report);
    return view;
}

QWidget* widgetFor(const Checkpoint& checkpoint, const QString&) {
    auto* view = new CheckpointView;
    view->setCheckpoint(checkpoint);
    return view;
}

QWidget* widgetFor(const TextTable& table, const QString& label) {
    QStringList headings;
    for (const std::string& text : table[0])
        headings << qs(text);
    auto* view = new TableView(label);
    view->setRows({headings, std::ssize(table) - 1,
                   [table](std::int64_t row, int column) { return Cell(qs(table[row + 1][column])); }});
    return view;
}

} // namespace

LessonStage::LessonStage()
    : m_invitation(hint({})),
      m_single(new RunChart),
      m_several(new Plot(tr("Validation curves"))),
      m_playground(new Playground),
      m_others(holding(row({}))) {
    setLayout(column({{m_invitation, 1}, {m_single, 5}, {m_several, 5}, {m_playground, 5}, {m_others, 3}}));
}

void LessonStage::showResults(const std::vector<ActionResult>& results, const QString& invitation) {
    std::vector<const ActionResult*> trainings;
    clearLayout(m_others->layout());
    for (const ActionResult& result : results) {
        if (result.label.empty())
            continue;
        if (QWidget* widget =
                std::visit([&](const auto& view) { return widgetFor(view, qs(result.label)); }, result.view))
            static_cast<QBoxLayout*>(m_others->layout())
                ->addWidget(widget, std::holds_alternative<TextTable>(result.view) ? 2 : 3);
        else
            trainings.push_back(&result);
    }
    m_invitation->setText(invitation);
    m_invitation->setVisible(results.empty());
    m_others->setVisible(m_others->layout()->count() > 0);
    static_cast<QBoxLayout*>(layout())->setStretchFactor(m_others, m_others->findChild<LoadReportView*>() ? 5 : 2);
    showTrainings(trainings);
}

void LessonStage::showTrainings(const std::vector<const ActionResult*>& trainings) {
    const Trained* const only = trainings.size() == 1 ? &std::get<Trained>(trainings[0]->view) : nullptr;
    const bool isPlayground = only && !only->epochs.empty();
    const bool isSingle = only && only->repeats.empty() && !isPlayground;
    m_playground->setVisible(isPlayground);
    m_single->setVisible(isSingle);
    m_several->setVisible(!trainings.empty() && !isSingle && !isPlayground);
    if (isPlayground)
        return m_playground->showRun(*only);
    if (isSingle) {
        RunView view = viewOf({}, only->record, only->latest, only->history);
        view.state = RunSummary::State::Training;
        return m_single->showRun(view);
    }
    Chart chart{.xLabel = tr("epoch"), .yLabel = tr("validation loss"), .countsTo = 1, .skipsOpening = true};
    for (const ActionResult* training : trainings) {
        const Trained& run = std::get<Trained>(training->view);
        const bool isFirst = chart.series.empty();
        const QColor colour = seriesColour(chart.series.size());
        // The first is broad and the others are thin, so that curves which coincide can both be seen.
        const bool isBroad = isFirst && run.repeats.empty();
        chart.series.push_back({qs(training->label), isBroad ? blend(colour, palette().base().color(), 0.4) : colour,
                                RunCurves::of(run.history).validationLoss, Series::Style::Solid, isBroad ? 4.0 : 1});
        for (const History& repeat : run.repeats)
            chart.series.push_back({{}, seriesColour(chart.series.size()), RunCurves::of(repeat).validationLoss});
        if (run.record.origin.epoch > 0)
            chart.marks.push_back(
                {Mark::Shape::Rule, static_cast<double>(run.record.origin.epoch), 0, colours::neutral, tr("resumed")});
        if (run.repeats.empty())
            chart.marks.push_back(
                {Mark::Shape::Star, static_cast<double>(run.best.epoch()), run.best.validation.loss, colour});
    }
    m_several->setChart(std::move(chart));
}

} // namespace cairn
