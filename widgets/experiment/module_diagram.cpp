#include "widgets/experiment/module_diagram.h"

#include "widgets/base/strings.h"
#include "widgets/base/theme.h"
#include "widgets/experiment/outline_model.h"

#include <QKeyEvent>
#include <QPainter>
#include <QPainterPath>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace cairn {
namespace {

using Kind = OutlineNode::Kind;

constexpr int laneWidth = 9;
constexpr int indentWidth = 14;

class NodeDelegate : public QStyledItemDelegate {
public:
    NodeDelegate(const OutlineModel& model, QObject* parent) : QStyledItemDelegate(parent), m_model(model) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const override {
        return {100, option.fontMetrics.height() + 14};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const int spine = option.rect.left() + 16 + laneWidth * std::max(1, m_model.lanes());
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        paintWires(*painter, option, index.row(), spine);
        paintBox(*painter, option, index.row(), spine + 14);
        painter->restore();
    }

private:
    QColor accentOf(int at) const {
        const OutlineNode& node = m_model.nodeAt(at);
        return node.kind == Kind::Container ? colours::latest : node.parameters > 0 ? colours::fit : colours::neutral;
    }

    void paintWires(QPainter& painter, const QStyleOptionViewItem& option, int at, double spine) const {
        const FoldedRow& row = m_model.rows()[at];
        const double top = option.rect.top();
        const double bottom = top + option.rect.height();
        const QPointF dot(spine, (top + bottom) / 2);
        QPainterPath wires;
        const auto join = [&](QPointF end) {
            wires.moveTo(end);
            wires.quadTo({end.x(), dot.y()}, dot);
        };
        if (row.isFed)
            join({spine, top});
        if (row.feeds)
            join({spine, bottom});
        for (int lane = 0; lane < m_model.lanes(); ++lane) {
            const double x = spine - 4 - laneWidth * (lane + 1);
            // What comes straight from above is drawn once.
            if (std::ranges::count(row.sources, row.above[lane]) > 0 &&
                !(row.isFed && row.above[lane] == std::ranges::max(row.sources)))
                join({x, top});
            if (row.below[lane] == at) {
                join({x, bottom});
            } else if (row.below[lane] >= 0) {
                wires.moveTo(x, top);
                wires.lineTo(x, bottom);
            }
        }
        painter.strokePath(wires, QPen(colours::neutral, 1.5, Qt::SolidLine, Qt::FlatCap));
        if (row.isOpen)
            return;
        const bool merges = row.sources.size() > 1;
        painter.setPen(QPen(accentOf(at), 1.5));
        painter.setBrush(merges ? option.palette.base() : accentOf(at));
        painter.drawEllipse(dot, merges ? 6 : 2.5, merges ? 6 : 2.5);
        if (const std::string& text = m_model.nodeAt(at).text; merges && (text == "add" || text.starts_with("add,"))) {
            painter.drawLine(dot - QPointF(3.5, 0), dot + QPointF(3.5, 0));
            painter.drawLine(dot - QPointF(0, 3.5), dot + QPointF(0, 3.5));
        }
    }

    void paintBox(QPainter& painter, const QStyleOptionViewItem& option, int at, int left) const {
        const OutlineNode& node = m_model.nodeAt(at);
        const bool isOpen = m_model.rows()[at].isOpen;
        const bool isBare = isOpen || node.kind == Kind::Functions || node.kind == Kind::Input;
        const bool isSelected = option.state.testFlag(QStyle::State_Selected);
        painter.setPen(hairline(option.palette));
        for (int level = 0; level < node.depth; ++level)
            painter.drawLine(QLineF(0, option.rect.top(), 0, option.rect.bottom() + 1)
                                 .translated(left + indentWidth * level + 6.5, 0));
        const QRect box(QPoint(left + indentWidth * node.depth, option.rect.top() + 2),
                        option.rect.bottomRight() - QPoint(8, 2));
        painter.setPen(isSelected ? QPen(option.palette.highlight(), 2)
                       : isBare   ? QPen(Qt::NoPen)
                                  : QPen(withAlpha(accentOf(at), 0.5)));
        painter.setBrush(isBare ? Qt::transparent : blend(option.palette.base().color(), accentOf(at), 0.1));
        painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);

        QRect room = box.adjusted(8, 0, -8, 0);
        const QColor plain = option.palette.text().color();
        const QColor muted = mutedText(option.palette);
        if (node.kind == Kind::Container) {
            const QPointF tip(room.left() + 3, QRectF(room).center().y());
            painter.setPen(QPen(muted, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
            painter.drawPolyline(QPolygonF(QList<QPointF>{tip + (isOpen ? QPointF(-4, -2) : QPointF(-2, -4)),
                                                          tip + (isOpen ? QPointF(0, 2) : QPointF(2, 0)),
                                                          tip + (isOpen ? QPointF(4, -2) : QPointF(-2, 4))}));
            room.setLeft(room.left() + 14);
        }
        const auto write = [&](const QString& text, const QColor& colour, Qt::Alignment side, bool isBold = false) {
            if (text.isEmpty() || room.width() < 20)
                return;
            painter.setFont(scaledFont(option.font, 1, isBold));
            painter.setPen(colour);
            const QString shown = painter.fontMetrics().elidedText(text, Qt::ElideRight, room.width());
            const int width = painter.fontMetrics().horizontalAdvance(shown) + 8;
            painter.drawText(room, static_cast<int>(side | Qt::AlignVCenter), shown);
            room.adjust(side == Qt::AlignLeft ? width : 0, 0, side == Qt::AlignLeft ? 0 : -width, 0);
        };
        write(isOpen ? QString() : qs(node.shape), plain, Qt::AlignRight);
        write(qs(node.name), plain, Qt::AlignLeft, true);
        write(qs(node.text), plain, Qt::AlignLeft, node.kind == Kind::Input);
        write(node.kind == Kind::Input ? QObject::tr("input") : m_model.readsAt(at), muted, Qt::AlignLeft);
        if (const QString count = countText(node.parameters, QObject::tr("%1 parameter"), QObject::tr("%1 parameters"));
            node.kind == Kind::Container && node.parameters > 0 &&
            option.fontMetrics.horizontalAdvance(count) < room.width())
            write(count, muted, Qt::AlignLeft);
    }

    const OutlineModel& m_model;
};

} // namespace

ModuleDiagram::ModuleDiagram() : m_model(new OutlineModel(this)) {
    setAccessibleName(tr("Modules"));
    setModel(m_model);
    setItemDelegate(new NodeDelegate(*m_model, this));
    setUniformItemSizes(true);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(this, &QListView::clicked, this,
            [this](const QModelIndex& index) { setOpen(index.row(), !m_model->rows()[index.row()].isOpen); });
}

void ModuleDiagram::setOutline(const std::shared_ptr<const ModuleOutline>& outline) {
    if (outline == m_model->outline())
        return;
    if (outline) {
        Unfolded containers;
        for (const OutlineNode& node : *outline)
            if (node.kind == Kind::Container)
                containers.insert(node.path);
        if (std::exchange(m_containers, containers) != containers)
            m_unfolded = firstUnfolded(*outline);
    }
    m_model->show(outline, m_unfolded);
}

void ModuleDiagram::setOpen(int row, bool open) {
    const OutlineNode& node = m_model->nodeAt(row);
    if (node.kind != Kind::Container)
        return;
    if (open)
        m_unfolded.insert(node.path);
    else
        m_unfolded.erase(node.path);
    const int chosen = m_model->rows()[row].node;
    const int scrolled = verticalScrollBar()->value();
    m_model->show(m_model->outline(), m_unfolded);
    executeDelayedItemsLayout();
    verticalScrollBar()->setValue(scrolled);
    choose(chosen);
}

void ModuleDiagram::choose(int node) {
    const std::vector<FoldedRow>& rows = m_model->rows();
    setCurrentIndex(m_model->index(static_cast<int>(std::ranges::find(rows, node, &FoldedRow::node) - rows.begin())));
}

void ModuleDiagram::keyPressEvent(QKeyEvent* event) {
    const int row = currentIndex().row();
    const int key = event->key();
    if (row < 0)
        return QListView::keyPressEvent(event);
    const bool isOpen = m_model->rows()[row].isOpen;
    if (key == Qt::Key_Left && !isOpen && m_model->nodeAt(row).parent >= 0)
        choose(m_model->nodeAt(row).parent);
    else if (key == Qt::Key_Left || key == Qt::Key_Right)
        setOpen(row, key == Qt::Key_Right);
    else if (key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Space)
        setOpen(row, !isOpen);
    else
        QListView::keyPressEvent(event);
}

void ModuleDiagram::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QListView::currentChanged(current, previous);
    if (current.isValid())
        emit nodeChosen(m_model->nodeAt(current.row()));
}

} // namespace cairn
