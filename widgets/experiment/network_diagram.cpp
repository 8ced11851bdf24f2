#include "widgets/experiment/network_diagram.h"

#include "core/network/outline.h"
#include "widgets/base/strings.h"
#include "widgets/base/theme.h"

#include <QPainter>
#include <QStyledItemDelegate>

namespace cairn {
namespace {

enum Role { Output = Qt::UserRole, Keys, Counts, Depth, Accent, Layer, StartsBranch };

class LayerDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        return {100, static_cast<int>(1 + index.data(Keys).toStringList().size()) * option.fontMetrics.height() + 20};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const auto accent = index.data(Accent).value<QColor>();
        const QRect box = option.rect.adjusted(8 + 18 * index.data(Depth).toInt(), 8, -8, 0);
        const int line = option.fontMetrics.height();
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(QPen(colours::neutral, 1.5));
        if (index.row() > 0 && !index.data(StartsBranch).toBool())
            painter->drawLine(box.left() + 24, option.rect.top(), box.left() + 24, box.top());
        painter->setPen(option.state & QStyle::State_Selected ? QPen(option.palette.highlight(), 2)
                                                              : QPen(withAlpha(accent, 0.5)));
        painter->setBrush(blend(option.palette.base().color(), accent, 0.1));
        painter->drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -1), 5, 5);

        const auto write = [&](int row, const QString& left, const QString& right, const QColor& colour, bool bold) {
            const QRect place(box.left() + 10, box.top() + 6 + row * line, box.width() - 20, line);
            painter->setPen(colour);
            painter->setFont(option.font);
            painter->drawText(place, Qt::AlignRight, right);
            painter->setFont(scaledFont(option.font, 1, bold));
            painter->drawText(
                place, Qt::AlignLeft,
                painter->fontMetrics().elidedText(left, Qt::ElideRight,
                                                  place.width() - option.fontMetrics.horizontalAdvance(right) - 8));
        };
        write(0, index.data().toString(), index.data(Output).toString(), option.palette.text().color(), true);
        const QStringList keys = index.data(Keys).toStringList();
        for (int row = 0; row < keys.size(); ++row)
            write(row + 1, keys[row], index.data(Counts).toStringList().value(row), mutedText(option.palette), false);
        painter->restore();
    }
};

void addRow(QListWidget& list, const OutlineRow& row) {
    QStringList keys;
    QStringList counts;
    for (const Entry& entry : row.entries) {
        keys << qs(entry.key + "  " + (entry.shape.empty() ? "[]" : formatOpenShape(entry.shape)));
        const bool isCounted = entry.shape.empty() || isKnown(entry.shape);
        counts << (entry.role != Entry::Role::Parameter ? QObject::tr("buffer")
                   : isCounted
                       ? countText(elementCount(entry.shape), QObject::tr("%1 parameter"), QObject::tr("%1 parameters"))
                       : QString());
    }
    if (!row.sources.empty())
        keys << QObject::tr("reads %1").arg(qs(listed(row.sources)));
    auto* item = new QListWidgetItem(qs(row.text), &list);
    item->setData(Output, "→ " + qs(formatOpenShape(row.output)));
    item->setData(Keys, keys);
    item->setData(Counts, counts);
    item->setData(Depth, row.depth);
    item->setData(Layer, row.layer);
    item->setData(StartsBranch, !row.readsAbove);
    item->setData(Accent, !row.isLayer ? colours::latest : row.entries.empty() ? colours::neutral : colours::fit);
}

} // namespace

NetworkDiagram::NetworkDiagram() {
    setAccessibleName(tr("Layers"));
    setItemDelegate(new LayerDelegate(this));
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void NetworkDiagram::setNetwork(const Network& network) {
    clear();
    for (const OutlineRow& row : outlineOf(network))
        addRow(*this, row);
}

int NetworkDiagram::currentLayer() const {
    return currentItem() ? currentItem()->data(Layer).toInt() : -1;
}

void NetworkDiagram::setCurrentLayer(int layer) {
    const QModelIndexList rows = model()->match(model()->index(0, 0), Layer, layer, 1, Qt::MatchExactly);
    setCurrentRow(rows.empty() ? -1 : rows[0].row());
}

void NetworkDiagram::addFault(const QString& layer, const QString& message) {
    QStringList lines{{}};
    for (const QString& word : message.split(' ')) {
        if (fontMetrics().horizontalAdvance(lines.back() + word) > std::max(200, viewport()->width() - 60))
            lines << QString();
        lines.back() += word + ' ';
    }
    int next = 0;
    for (int row = 0; row < count(); ++row)
        next = std::max(next, item(row)->data(Layer).toInt() + 1);
    auto* item = new QListWidgetItem(layer, this);
    item->setData(Layer, next);
    item->setData(Keys, lines);
    item->setData(Accent, colours::bad);
    item->setData(Qt::AccessibleDescriptionRole, message);
    scrollToItem(item);
}

QString describeCounts(const Network& network) {
    const std::int64_t buffers = network.bufferCount();
    const QString parameters =
        countText(network.count(Entry::Role::Parameter), QObject::tr("%1 parameter"), QObject::tr("%1 parameters"));
    return buffers == 0 ? parameters : QObject::tr("%1, and %2 values in buffers").arg(parameters, countText(buffers));
}

} // namespace cairn
