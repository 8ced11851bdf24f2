#pragma once

#include "core/checkpoint/checkpoint.h"
#include "core/checkpoint/curves.h"
#include "widgets/base/job.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QTreeView;

namespace cairn {

class Banner;
class HeatMap;
class Plot;
class ValueTree;

/// A checkpoint's tree, beside the numbers of whatever is selected in it.
class CheckpointView : public QWidget {
    Q_OBJECT

public:
    CheckpointView();

    void setCheckpoint(const Checkpoint& checkpoint);

private:
    void search();
    void showValue(const QModelIndex& index);
    void showTensor(const QString& name, const Array& tensor);
    void showCurves(const std::string& path);

    Value m_root;
    std::vector<StoredCurve> m_curves;
    Banner* m_refusals;
    QLineEdit* m_search;
    QTreeView* m_tree;
    ValueTree* m_model;
    QLabel* m_name;
    QLabel* m_facts;
    HeatMap* m_heatMap;
    Plot* m_plot;
    Job m_searching;
    Job m_measuring;
};

} // namespace cairn
