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
    const std::vector<Baseline>& baselines = assessment.baselines();
    std::vector<std::vector<Cell>> cells;
    for (const auto& [kind, estimate] : assessment.scores()) {
        cells.push_back({qs(scoreTitle(kind)),
                         qs(formatScore(kind, estimate.value)),
                         {qs(formatInterval(kind, estimate)), colours::neutral}});
        for (const Baseline& baseline : baselines)
            cells.back().emplace_back(qs(formatScore(kind, baseline.scores.at(kind).value)));
    }
    QStringList headings{tr("Score"), tr("Network"), tr("95% interval"), tr("Constant")};
    QString key = tr("The constant is %1.").arg(qs(baselines[0].description));
    if (baselines.size() > 1) {
        headings << tr("Linear");
        key += '\n' + tr("The linear model is %1.").arg(qs(baselines[1].description));
    }
    m_table->setRows(Rows::of(headings, std::move(cells)));
    if (const Evaluation& found = assessment.evaluation(); found.classes.size() == 2)
        key += '\n' + tr("Precision and recall are those of %1.").arg(qs(inQuotes(found.classes[found.positive].name)));
    m_key->setText(key);
}

} // namespace cairn
