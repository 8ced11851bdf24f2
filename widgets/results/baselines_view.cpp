#include "widgets/results/baselines_view.h"

#include "core/analysis/scoring/assessment.h"
#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/base/table_view.h"
#include "widgets/base/theme.h"

namespace cairn {

BaselinesView::BaselinesView() : m_table(new TableView(tr("Scores and baselines"))), m_key(paragraph()) {
    setLayout(column({m_key, {m_table, 1}}, 8));
}

void BaselinesView::setAssessment(const Assessment& assessment) {
    const auto& [constant, linear] = assessment.baselines();
    std::vector<std::vector<Cell>> cells;
    for (const auto& [kind, estimate] : assessment.scores())
        cells.push_back({qs(scoreTitle(kind)),
                         qs(formatScore(kind, estimate.value)),
                         {qs(formatInterval(kind, estimate)), colours::neutral},
                         qs(formatScore(kind, constant.scores.at(kind).value)),
                         qs(formatScore(kind, linear.scores.at(kind).value))});
    m_table->setRows(
        Rows::of({tr("Score"), tr("Network"), tr("95% interval"), tr("Constant"), tr("Linear")}, std::move(cells)));
    QString key =
        tr("The constant is %1.\nThe linear model is %2.").arg(qs(constant.description), qs(linear.description));
    if (const Evaluation& found = assessment.evaluation(); found.classes.size() == 2)
        key += '\n' + tr("Precision and recall are those of %1.").arg(qs(inQuotes(found.classes[found.positive].name)));
    m_key->setText(key);
}

} // namespace cairn
