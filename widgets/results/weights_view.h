#pragma once

#include "core/analysis/comparing/weight_diff.h"
#include "widgets/base/job.h"

#include <QWidget>

namespace cairn {

class HeatMap;
class Plot;
class TableView;

/// Two checkpoints' tensors, ranked by change, with pictures of the selected one.
class WeightsView : public QWidget {
    Q_OBJECT

public:
    WeightsView();

    /// Stays on the tensor that was selected, if there still is one of its name.
    void setDiff(const WeightDiff& diff);

private:
    void showTensor(const TensorDiff& tensor);

    std::vector<TensorDiff> m_ranked;
    std::string m_selected;
    TableView* m_table;
    std::array<HeatMap*, 3> m_maps;
    Plot* m_histograms;
    Job m_drawing;
};

} // namespace cairn
