#include "widgets/results/behaviour_view.h"

#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/base/theme.h"
#include "widgets/experiment/example_rows.h"
#include "widgets/plots/heat_map.h"
#include "widgets/plots/plot.h"
#include "widgets/results/outcome_charts.h"

#include <QSplitter>

namespace cairn {

BehaviourView::BehaviourView()
    : m_plots{new Plot(tr("Predicted against actual")), new Plot(tr("Residuals"))},
      m_matrices{new HeatMap(tr("Confusion of A")), new HeatMap(tr("Confusion of B")),
                 new HeatMap(tr("Change in confusion"))},
      m_changed(new TableView(tr("Rows that changed most"))) {
    HeatMap::link({m_matrices.begin(), m_matrices.end()});
    setLayout(
        column({splitter(Qt::Vertical,
                         {{holding(row({m_plots[0], m_plots[1], m_matrices[0], m_matrices[1], m_matrices[2]})), 3},
                          {m_changed, 2}})},
               8));
}

void BehaviourView::setScores(const std::shared_ptr<const ScoreComparison>& scores,
                              std::vector<std::int64_t> changedRows) {
    const std::vector<std::string>& classes = scores->modelA.preprocessing.classes;
    for (Plot* plot : m_plots)
        plot->setVisible(classes.empty());
    for (HeatMap* matrix : m_matrices)
        matrix->setVisible(!classes.empty());
    if (classes.empty()) {
        const std::vector<NamedEvaluation> sides{{"A", seriesColour(0), &scores->a},
                                                 {"B", seriesColour(1), &scores->b}};
        m_plots[0]->setChart(predictedAgainstActual(sides));
        m_plots[1]->setChart(residualsChart(sides));
    } else {
        std::vector<std::int64_t> change(scores->a.confusion.size());
        std::ranges::transform(scores->b.confusion, scores->a.confusion, change.begin(), std::minus());
        m_matrices[0]->setContent(confusionContent("A", classes, scores->a.confusion));
        m_matrices[1]->setContent(confusionContent("B", classes, scores->b.confusion));
        m_matrices[2]->setContent(confusionContent("B − A", classes, change));
    }
    const auto rows = std::make_shared<const std::vector<std::int64_t>>(std::move(changedRows));
    const Selection& selection = scores->modelA.data->selectionOf(Split::Validation);
    const Rows lead{{tr("From A to B"), tr("Actual"), tr("A says"), tr("B says")},
                    std::ssize(*rows),
                    [=](std::int64_t place, int column) {
                        const std::int64_t row = (*rows)[place];
                        if (const ScoreComparison::Outcome outcome = scores->outcomeOf(row); column == 0)
                            return outcome == ScoreComparison::Outcome::Fixed ? Cell(tr("fixed"), colours::good)
                                   : outcome == ScoreComparison::Outcome::Broken
                                       ? Cell(tr("broken"), colours::bad)
                                       : Cell(tr("still wrong"), colours::neutral);
                        return Cell(qs(formatOutcome((column == 1   ? scores->a.actual
                                                      : column == 2 ? scores->a.predicted
                                                                    : scores->b.predicted)[row],
                                                     scores->modelA.preprocessing)));
                    }};
    m_changed->setRows(withExamples(lead, selection.part, [rows, data = scores->modelA.data](std::int64_t place) {
        return data->selectionOf(Split::Validation).rows[(*rows)[place]];
    }));
}

} // namespace cairn
