#include "widgets/plots/heat_map.h"

#include "core/base/csv.h"
#include "widgets/base/strings.h"
#include "widgets/base/theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace cairn {

HeatMap::HeatMap(const QString& name) : Figure(name) {
    setMouseTracking(true);
}

void HeatMap::setContent(Content content) {
    if (content.grid.shape != m_content.grid.shape) {
        m_view = {0, 0, 1, 1};
        m_cell.reset();
    }
    m_content = std::move(content);
    const TensorGrid& grid = m_content.grid;
    std::array<QRgb, 255> shades{};
    for (int i = 0; i < std::ssize(shades); ++i)
        shades[i] = divergingColour(palette(), (i - 127) / 127.0).rgb();
    const QRgb gap = hairline(palette()).rgb();
    m_image = QImage(static_cast<int>(grid.columns), static_cast<int>(grid.rows), QImage::Format_RGB32);
    auto* const pixels = reinterpret_cast<QRgb*>(m_image.bits());
    for (std::size_t cell = 0; cell < grid.values.size(); ++cell) {
        double share = m_content.limit > 0 ? std::clamp(grid.values[cell] / m_content.limit, -1.0, 1.0) : 0;
        // The few rows off a confusion matrix's diagonal are the ones to look at.
        if (!m_content.classes.empty())
            share = std::copysign(std::sqrt(std::abs(share)), share);
        pixels[cell] = !grid.positions.empty() && grid.positions[cell] == TensorGrid::gap ? gap
                       : std::isfinite(grid.values[cell]) ? shades[127 + qRound(127 * share)]
                                                          : qRgb(255, 0, 255);
    }
    update();
}

void HeatMap::link(const std::vector<HeatMap*>& maps) {
    for (HeatMap* leader : maps)
        for (HeatMap* follower : maps)
            connect(leader, &HeatMap::viewChanged, follower, [=] {
                if (follower->m_content.grid.shape == leader->m_content.grid.shape)
                    std::tie(follower->m_view, follower->m_cell) = std::tie(leader->m_view, leader->m_cell);
                follower->update();
            });
}

QRectF HeatMap::area() const {
    const int line = fontMetrics().height();
    int labels = 0;
    for (const QString& name : m_content.classes)
        labels = std::clamp(fontMetrics().horizontalAdvance(name) + 6, labels, std::max(labels, width() / 4));
    QRectF room = QRectF(rect()).adjusted(8 + labels, line + 10, -8, -(labels > 0 ? 2 : 1) * line - 10);
    // Filters keep square cells. Anything else fills the room.
    if (const TensorGrid& grid = m_content.grid;
        grid.shape.size() == 4 && grid.shape[2] * grid.shape[3] > 1 && grid.rows > 0) {
        const QSizeF size = QSizeF(static_cast<double>(grid.columns), static_cast<double>(grid.rows))
                                .scaled(room.size(), Qt::KeepAspectRatio);
        room = {room.center() - QPointF(size.width(), size.height()) / 2, size};
    }
    return room;
}

QRectF HeatMap::cellRect(std::int64_t row, std::int64_t column) const {
    const QRectF room = area();
    const QSizeF whole(room.width() / m_view.width(), room.height() / m_view.height());
    const QSizeF cell(whole.width() / m_image.width(), whole.height() / m_image.height());
    return {QPointF(room.left() - m_view.left() * whole.width() + static_cast<double>(column) * cell.width(),
                    room.top() - m_view.top() * whole.height() + static_cast<double>(row) * cell.height()),
            cell};
}

QPoint HeatMap::placeOf(std::int64_t row, std::int64_t column) const {
    return cellRect(row, column).center().toPoint();
}

void HeatMap::draw(QPainter& painter, bool) {
    painter.fillRect(rect(), palette().base());
    painter.setPen(palette().text().color());
    painter.setFont(scaledFont(font(), 1, true));
    painter.drawText(8, 5 + fontMetrics().ascent(),
                     painter.fontMetrics().elidedText(m_content.title, Qt::ElideRight, width() - 16));
    painter.setFont(font());
    if (m_image.isNull())
        return;
    drawCells(painter);
    drawClasses(painter);
    drawFooter(painter);
}

void HeatMap::drawCells(QPainter& painter) const {
    painter.save();
    painter.setClipRect(area());
    const QRectF whole = cellRect(0, 0) | cellRect(m_image.height() - 1, m_image.width() - 1);
    // Viewers of SVG and PDF would blur a picture of a few pixels.
    const int factor = painter.device() == this ? 1 : std::max(1, 1024 / std::max(m_image.width(), m_image.height()));
    painter.drawImage(whole, factor > 1 ? m_image.scaled(m_image.size() * factor) : m_image);
    if (m_cell)
        painter.drawRect(cellRect(m_cell->y(), m_cell->x()));
    painter.restore();
    painter.setPen(hairline(palette()));
    painter.drawRect(area());
}

void HeatMap::drawClasses(QPainter& painter) const {
    const QRectF room = area();
    const QSizeF size = cellRect(0, 0).size();
    const auto count = static_cast<int>(m_content.classes.size());
    if (count == 0 || size.height() < 8)
        return;
    const double widest =
        fontMetrics().horizontalAdvance(QString::number(-std::llround(m_content.grid.largestMagnitude())));
    painter.setFont(scaledFont(
        font(), std::clamp(std::min(size.height() / fontMetrics().height(), size.width() / widest), 0.55, 1.0)));
    const auto write = [&](const QRectF& box, Qt::Alignment side, const QString& text) {
        painter.drawText(box, static_cast<int>(side | Qt::AlignVCenter),
                         painter.fontMetrics().elidedText(text, Qt::ElideRight, qRound(box.width())));
    };
    for (int i = 0; i < count; ++i) {
        const QRectF own = cellRect(i, i);
        painter.setPen(mutedText(palette()));
        if (room.contains(QPointF(room.center().x(), own.center().y())))
            write({2, own.top(), room.left() - 6, own.height()}, Qt::AlignRight, m_content.classes[i]);
        if (room.contains(QPointF(own.center().x(), room.center().y())))
            write({own.left(), room.bottom() + 2, own.width(), static_cast<double>(fontMetrics().height())},
                  Qt::AlignHCenter, m_content.classes[i]);
        painter.setPen(palette().text().color());
        for (int j = 0; j < count; ++j)
            if (const float value = m_content.grid.values[i * count + j];
                value != 0 && room.contains(cellRect(i, j).center()))
                painter.drawText(cellRect(i, j), Qt::AlignCenter, QString::number(std::llround(value)));
    }
    painter.setFont(font());
}

void HeatMap::drawFooter(QPainter& painter) const {
    const TensorGrid& grid = m_content.grid;
    const QRect footer(8, height() - fontMetrics().height() - 4, width() - 16, fontMetrics().height());
    const std::int64_t cell = m_cell ? m_cell->y() * grid.columns + m_cell->x() : 0;
    painter.setPen(mutedText(palette()));
    if (!m_content.classes.empty()) {
        const QString text = m_cell ? tr("%1 taken for %2: %3")
                                          .arg(m_content.classes[m_cell->y()], m_content.classes[m_cell->x()],
                                               countText(std::llround(grid.values[cell])))
                                    : tr("actual ↓  predicted →");
        painter.drawText(footer, Qt::AlignCenter, fontMetrics().elidedText(text, Qt::ElideLeft, footer.width()));
    } else if (m_cell && grid.positions[cell] != TensorGrid::gap) {
        painter.drawText(footer, Qt::AlignCenter, qs(grid.indexOf(cell)) + "  " + scoreText(grid.values[cell]));
    } else {
        const QString high = QString::number(m_content.limit, 'g', 2);
        const int label = fontMetrics().horizontalAdvance(high + "−") + 4;
        painter.drawText(footer, Qt::AlignLeft, "−" + high);
        painter.drawText(footer, Qt::AlignRight, high);
        const QRect bar = footer.adjusted(label, footer.height() / 3, -label, -footer.height() / 3);
        QLinearGradient shades(bar.topLeft(), bar.topRight());
        for (const double stop : {0.0, 0.5, 1.0})
            shades.setColorAt(stop, divergingColour(palette(), 2 * stop - 1));
        if (bar.width() > 0)
            painter.fillRect(bar, shades);
    }
}

std::string HeatMap::numbersAsCsv() const {
    const TensorGrid& grid = m_content.grid;
    std::string csv = m_content.classes.empty() ? "index,value\n" : "actual,predicted,rows\n";
    const auto nameOf = [&](std::int64_t label) { return csvText(m_content.classes[label].toStdString()); };
    for (std::int64_t cell = 0; cell < std::ssize(grid.values); ++cell)
        if (grid.positions.empty() || grid.positions[cell] != TensorGrid::gap)
            csv += concat(m_content.classes.empty() ? csvText(grid.indexOf(cell))
                                                    : nameOf(cell / grid.columns) + ',' + nameOf(cell % grid.columns),
                          ',', formatExact(grid.values[cell]), '\n');
    return csv;
}

void HeatMap::moveTo(QPointF pointer, bool dragging) {
    const QPointF moved = std::exchange(m_pointer, pointer) - pointer;
    if (dragging)
        m_view.moveTo(
            std::clamp(m_view.left() + moved.x() / area().width() * m_view.width(), 0.0, 1 - m_view.width()),
            std::clamp(m_view.top() + moved.y() / area().height() * m_view.height(), 0.0, 1 - m_view.height()));
    const QRectF first = cellRect(0, 0);
    const QPoint cell(static_cast<int>((pointer.x() - first.left()) / first.width()),
                      static_cast<int>((pointer.y() - first.top()) / first.height()));
    m_cell = area().contains(pointer) && m_image.rect().contains(cell) ? std::optional(cell) : std::nullopt;
}

void HeatMap::zoom(QPointF pointer, double factor) {
    const double side = std::clamp(m_view.width() * factor, 0.01, 1.0);
    const QPointF within = pointer - area().topLeft();
    const double shrink = m_view.width() - side;
    m_view = {std::clamp(m_view.left() + shrink * within.x() / area().width(), 0.0, 1 - side),
              std::clamp(m_view.top() + shrink * within.y() / area().height(), 0.0, 1 - side), side, side};
}

bool HeatMap::takeKey(int key) {
    const QPoint step((key == Qt::Key_Right) - (key == Qt::Key_Left), (key == Qt::Key_Down) - (key == Qt::Key_Up));
    if (!step.isNull() && (!m_cell || m_image.rect().contains(*m_cell + step)))
        m_cell = m_cell ? *m_cell + step : QPoint();
    if (key == Qt::Key_Return && m_cell)
        emit cellPicked(m_cell->y(), m_cell->x());
    return !step.isNull() || key == Qt::Key_Return;
}

bool HeatMap::event(QEvent* event) {
    const QEvent::Type type = event->type();
    const auto* const mouse = dynamic_cast<QSinglePointEvent*>(event);
    if (type == QEvent::PaletteChange)
        setContent(m_content);
    if (m_image.isNull())
        return Figure::event(event);
    if (type == QEvent::MouseMove || type == QEvent::MouseButtonPress)
        moveTo(mouse->position(), type == QEvent::MouseMove && mouse->buttons().testFlag(Qt::LeftButton));
    else if (type == QEvent::Wheel)
        zoom(mouse->position(), std::pow(0.998, static_cast<QWheelEvent*>(event)->angleDelta().y()));
    else if (type == QEvent::MouseButtonDblClick)
        m_view = {0, 0, 1, 1};
    else if (type == QEvent::Leave)
        m_cell.reset();
    else if (type != QEvent::KeyPress || !takeKey(static_cast<QKeyEvent*>(event)->key()))
        return Figure::event(event);
    if (type == QEvent::MouseButtonPress && mouse->button() == Qt::LeftButton && m_cell)
        emit cellPicked(m_cell->y(), m_cell->x());
    emit viewChanged();
    update();
    return true;
}

HeatMap::Content confusionContent(const QString& title, const std::vector<std::string>& classes,
                                  const std::vector<std::int64_t>& counts) {
    const std::int64_t side = std::ssize(classes);
    HeatMap::Content content{title, {side, side, {counts.begin(), counts.end()}, {}, {side, side}}};
    content.limit = content.grid.largestMagnitude();
    for (const std::string& name : classes)
        content.classes << qs(name);
    return content;
}

} // namespace cairn
