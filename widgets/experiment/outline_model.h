#pragma once

#include "core/network/module_outline.h"

#include <QAbstractListModel>

namespace cairn {

/// The rows of an outline that are on show.
class OutlineModel : public QAbstractListModel {
public:
    using QAbstractListModel::QAbstractListModel;

    void show(std::shared_ptr<const ModuleOutline> outline, const Unfolded& unfolded);
    const std::shared_ptr<const ModuleOutline>& outline() const { return m_outline; }
    const std::vector<FoldedRow>& rows() const { return m_rows; }
    const OutlineNode& nodeAt(int row) const { return (*m_outline)[m_rows[row].node]; }
    /// As many as any row uses.
    int lanes() const { return m_lanes; }
    /// "reads bn2 and downsample", or empty.
    QString readsAt(int row) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    std::shared_ptr<const ModuleOutline> m_outline;
    std::vector<FoldedRow> m_rows;
    int m_lanes = 0;
};

/// "4,096 parameters: fc.weight [64, 63] and fc.bias [64]"
QString describeTensors(const OutlineNode& node);

} // namespace cairn
