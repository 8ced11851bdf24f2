#pragma once

#include "core/analysis/comparing/score_comparison.h"

#include <QWidget>

namespace cairn {

class HeatMap;
class Plot;
class TableView;

/// What two checkpoints predict for the same rows, and the rows on which they differ most.
class BehaviourView : public QWidget {
    Q_OBJECT

public:
    BehaviourView();

    void setScores(const std::shared_ptr<const ScoreComparison>& scores, std::vector<std::int64_t> changedRows);

private:
    std::array<Plot*, 2> m_plots;
    std::array<HeatMap*, 3> m_matrices;
    TableView* m_changed;
};

} // namespace cairn
