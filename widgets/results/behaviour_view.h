#pragma once

#include "core/analysis/contest.h"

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

    void setContest(const std::shared_ptr<const Contest>& contest, std::vector<std::int64_t> changedRows);

private:
    std::array<Plot*, 2> m_plots;
    std::array<HeatMap*, 3> m_matrices;
    TableView* m_changed;
};

} // namespace cairn
