#include "widgets/plots/chart_painter.h"

#include "widgets/base/theme.h"
#include "widgets/plots/dense_line.h"

#include <QPainter>

#include <numbers>

namespace cairn {
namespace {

using Style = Series::Style;

void strokeLine(QPainter& painter, const Series& series, const Frame& frame, bool asVectors) {
    const std::vector<QPointF> points = frame.cut(outlineOf(*series.trace, frame));
    const double width = frame.lineWidth * series.weight;
    const bool dashed = series.style == Style::Dashed;
    painter.setPen(QPen(series.colour, width, dashed ? Qt::DashLine : Qt::SolidLine,
                        asVectors ? Qt::RoundCap : Qt::FlatCap, Qt::RoundJoin));
    for (auto first = points.begin(); first < points.end(); ++first) {
        const auto end = std::find_if(first, points.end(), [](QPointF point) { return std::isnan(point.y()); });
        if (end - first == 1)
            painter.drawEllipse(*first, width / 2, width / 2);
        else if (end != first)
            painter.drawPolyline(&*first, static_cast<int>(end - first));
        first = std::min(end, points.end() - 1);
    }
}

void paintBars(QPainter& painter, const Series& series, const Frame& frame) {
    const double half = series.trace->barWidth() * 0.45;
    for (std::size_t i = 0; i < series.trace->x.size(); ++i) {
        const double x = series.trace->x[i];
        const QPointF corner = frame.place(x - half, series.trace->y[i]);
        if (series.trace->y[i] > 0)
            painter.fillRect(QRectF(corner, QPointF(frame.place(x + half, 1).x(), frame.area.bottom() + 1)) &
                                 frame.area,
                             series.colour);
    }
}

void paintPoints(QPainter& painter, const Series& series, const Frame& frame, bool asVectors) {
    const std::size_t count = series.trace->x.size();
    const double radius = frame.lineWidth * series.weight * (count > 2000 ? 0.8 : 1.3);
    painter.setPen(Qt::NoPen);
    painter.setBrush(series.colour);
    // More dots than this only darken one another.
    const std::size_t step = count / 20'000 + 1;
    for (std::size_t i = 0; i < count; i += step) {
        const QPointF centre = frame.place(series.trace->x[i], series.trace->y[i]);
        if (!QRectF(frame.area).contains(centre) || std::isnan(centre.x() + centre.y()))
            continue;
        if (count > 2000 && !asVectors)
            painter.fillRect(QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius).toRect(),
                             series.colour);
        else
            painter.drawEllipse(centre, radius, radius);
    }
}

} // namespace

// Qt's SVG writer ignores clipping, so everything is cut to the area here.
void ChartPainter::paint(QPainter& painter, const Chart& chart, const Frame& frame, bool asVectors) {
    painter.setRenderHint(QPainter::Antialiasing);
    if (const auto& shaded = chart.shaded)
        painter.fillRect(QRectF(QPointF(frame.place(shaded->first, 1).x(), frame.area.top()),
                                QPointF(frame.place(shaded->second, 1).x(), frame.area.bottom())) &
                             frame.area,
                         withAlpha(colours::latest, 0.09));
    bool canvasInUse = false;
    const auto flushCanvas = [&] {
        if (std::exchange(canvasInUse, false))
            painter.drawImage(frame.area.topLeft(), m_canvas);
    };
    const bool crowded = chart.series.size() > 8;
    for (const Series& series : chart.series) {
        if (series.isLine() && !asVectors &&
            visiblePoints(*series.trace, frame.x) > (crowded ? 0 : frame.area.width() / 4)) {
            if (!std::exchange(canvasInUse, true)) {
                if (const QSize size = frame.area.size() * frame.pixelRatio; m_canvas.size() != size)
                    m_canvas = QImage(size, QImage::Format_ARGB32_Premultiplied);
                m_canvas.setDevicePixelRatio(frame.pixelRatio);
                m_canvas.fill(Qt::transparent);
            }
            paintDenseLine(m_canvas, series, frame.x, frame.y, frame.lineWidth * series.weight * frame.pixelRatio);
            continue;
        }
        flushCanvas();
        if (series.isLine())
            strokeLine(painter, series, frame, asVectors);
        else if (series.style == Style::Bars)
            paintBars(painter, series, frame);
        else
            paintPoints(painter, series, frame, asVectors);
    }
    flushCanvas();
    for (const Mark& mark : chart.marks)
        paintMark(painter, mark, frame);
}

void paintMark(QPainter& painter, const Mark& mark, const Frame& frame) {
    const QPointF centre = frame.place(mark.x, mark.y);
    if (!QRectF(frame.area).contains(centre.x(), mark.shape == Mark::Shape::Rule ? frame.area.top() : centre.y()))
        return;
    if (mark.shape == Mark::Shape::Rule) {
        painter.setPen(QPen(mark.colour, frame.lineWidth * 0.6, Qt::DashLine));
        painter.drawLine(QPointF(centre.x(), frame.area.top()), QPointF(centre.x(), frame.area.bottom()));
        const int width = painter.fontMetrics().horizontalAdvance(mark.text);
        const double left = centre.x() + width + 8 > frame.area.right() ? centre.x() - width - 5 : centre.x() + 5;
        painter.drawText(QPointF(left, frame.area.top() + painter.fontMetrics().height() * (1 + mark.y)), mark.text);
        return;
    }
    if (std::isnan(centre.y()))
        return;
    painter.setPen(QPen(frame.palette.base(), 1.5));
    painter.setBrush(mark.colour);
    if (mark.shape == Mark::Shape::Dot)
        return painter.drawEllipse(centre, 2.8 * frame.lineWidth, 2.8 * frame.lineWidth);
    QPolygonF star;
    for (int point = 0; point < 10; ++point) {
        const double angle = std::numbers::pi * point / 5;
        star << centre + frame.lineWidth * (point % 2 == 0 ? 5.8 : 2.6) * QPointF(std::sin(angle), -std::cos(angle));
    }
    painter.drawPolygon(star);
}

} // namespace cairn
