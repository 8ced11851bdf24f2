#include "widgets/experiment/outline_model.h"

#include "widgets/base/strings.h"

namespace cairn {

void OutlineModel::show(std::shared_ptr<const ModuleOutline> outline, const Unfolded& unfolded) {
    beginResetModel();
    m_outline = std::move(outline);
    m_rows = m_outline ? foldedRows(*m_outline, unfolded) : std::vector<FoldedRow>();
    m_lanes = 0;
    for (const FoldedRow& row : m_rows)
        for (int lane = m_lanes; lane < FoldedRow::mostLanes; ++lane)
            m_lanes = row.below[lane] >= 0 ? lane + 1 : m_lanes;
    endResetModel();
}

QString OutlineModel::readsAt(int row) const {
    return m_rows[row].reads.empty() ? QString() : QObject::tr("reads %1").arg(qs(listed(m_rows[row].reads, 4)));
}

int OutlineModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

QVariant OutlineModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const OutlineNode& node = nodeAt(index.row());
    if (role == Qt::DisplayRole)
        return qs(node.name.empty() ? node.text : node.name);
    if (role != Qt::ToolTipRole && role != Qt::AccessibleDescriptionRole)
        return {};
    QStringList lines{qs(node.text), qs(node.shape), readsAt(index.row()), describeTensors(node)};
    if (role == Qt::AccessibleDescriptionRole && node.kind == OutlineNode::Kind::Container)
        lines << (m_rows[index.row()].isOpen ? QObject::tr("unfolded") : QObject::tr("folded"));
    lines.removeAll(QString());
    return role == Qt::ToolTipRole ? asRichText(lines.join('\n')) : lines.join(", ");
}

QString describeTensors(const OutlineNode& node) {
    QStringList parts;
    if (node.parameters > 0)
        parts << countText(node.parameters, QObject::tr("%1 parameter"), QObject::tr("%1 parameters"));
    if (!node.keys.empty())
        parts << qs(listed(node.keys, 5));
    return parts.join(": ");
}

} // namespace cairn
