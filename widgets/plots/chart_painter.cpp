#include "widgets/plots/chart_painter.h"

#include "widgets/base/strings.h"
#include "widgets/base/theme.h"
#include "widgets/plots/dense_line.h"

#include <QPainter>

#include <numbers>

namespace cairn {
namespace {

using Frame = ChartPainter::Frame;
using Style = Series::Style;

bool isLine(const Series& series) {
    return series.style == Style::Solid || series.style == Style::Dashed;
}

double barWidth(const Trace& trace) {
    return trace.x.size() > 1 ? trace.x[1] - trace.x[0] : 1;
}

struct Extent {
    bool isLog = false;
    double low = HUGE_VAL;
    double high = -HUGE_VAL;

    void take(double value) {
        if (std::abs(value) < 1e200 && (!isLog || value > 1e-200)) {
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }

    Scale padded(double below, double above) const {
        if (low > high)
            return {isLog ? 0.1 : 0, 1, isLog};
        const double spare = high - low > 1e-9 * std::abs(low) ? 0 : low == 0 ? 1 : std::abs(low) / 10;
        const Scale tight{low - spare, high + spare, isLog};
        return {tight.valueAt(-below), tight.valueAt(1 + above), isLog};
    }
};

void strokeLine(QPainter& painter, const Series& series, const std::vector<QPointF>& points, double width,
                bool asVectors) {
    const bool dashed = series.style == Style::Dashed;
    painter.setPen(QPen(series.colour, width, dashed ? Qt::DashLine : Qt::SolidLine,
                        asVectors ? Qt::RoundCap : Qt::FlatCap, Qt::RoundJoin));
    for (auto first = points.begin(); first < points.end(); ++first) {
        const auto end = std::find_if(first, points.end(), [](QPointF point) { return std::isnan(point.y()); });
        if (end - first == 1)
            painter.drawEllipse(*first, width / 2, width / 2);
        painter.drawPolyline(&*first, static_cast<int>(end - first));
        first = std::min(end, points.end() - 1);
    }
}

void paintBars(QPainter& painter, const Series& series, const Frame& frame) {
    const double half = barWidth(*series.trace) * 0.45;
    for (std::size_t i = 0; i < series.trace->x.size(); ++i) {
        const double x = series.trace->x[i];
        const QPointF corner = frame.place(x - half, series.trace->y[i]);
        if (series.trace->y[i] > 0)
            painter.fillRect(QRectF(corner, QPointF(frame.place(x + half, 1).x(), frame.area.bottom() + 1)),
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

void paintMark(QPainter& painter, const Mark& mark, const Frame& frame) {
    const QPointF centre = frame.place(mark.x, mark.y);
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

std::size_t nearestIndex(const Series& series, const Frame& frame, QPointF pointer) {
    const Trace& trace = *series.trace;
    if (series.style == Style::Points) {
        std::pair<double, std::size_t> nearest{INFINITY, 0};
        for (std::size_t i = 0; i < trace.x.size(); ++i)
            if (const double distance = (frame.place(trace.x[i], trace.y[i]) - pointer).manhattanLength();
                distance < nearest.first)
                nearest = {distance, i};
        return nearest.second;
    }
    const double x = frame.x.valueAt((pointer.x() - frame.area.left()) / frame.area.width());
    const std::size_t after =
        std::min<std::size_t>(std::ranges::lower_bound(trace.x, x) - trace.x.begin(), trace.x.size() - 1);
    return after > 0 && x - trace.x[after - 1] < trace.x[after] - x ? after - 1 : after;
}

} // namespace

double Scale::fractionOf(double value) const {
    if (!std::isfinite(value) || (isLog && value <= 0))
        return NAN;
    // Far outside, a coordinate would overflow the rasteriser.
    return std::clamp(isLog ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low), -20.0, 20.0);
}

double Scale::valueAt(double fraction) const {
    return isLog ? low * std::pow(high / low, fraction) : low + (high - low) * fraction;
}

std::pair<Scale, Scale> scalesFor(const Chart& chart, bool logY) {
    Extent x{chart.logX};
    Extent y{logY};
    bool hasBars = false;
    for (const Series& series : chart.series) {
        const Trace& trace = *series.trace;
        if (trace.x.empty())
            continue;
        const double half = series.style == Style::Bars ? barWidth(trace) / 2 : 0;
        hasBars |= series.style == Style::Bars;
        for (const double value :
             series.style == Style::Points ? trace.x : std::vector{trace.x.front() - half, trace.x.back() + half})
            x.take(value);
        std::size_t first = 0;
        while (chart.skipsOpening && !logY && first < std::min<std::size_t>(trace.y.size() / 100, 30) &&
               trace.y[first] > trace.y[first + 1])
            ++first;
        for (const double value : std::span(trace.y).subspan(first))
            y.take(value);
    }
    if (chart.countsTo) {
        x.take(0);
        x.take(*chart.countsTo);
    }
    if (hasBars)
        y.take(logY ? 0.5 : 0);
    const double side = chart.categories.empty() || hasBars ? 0.02 : 0.5 / static_cast<double>(chart.categories.size());
    return {x.padded(chart.countsTo ? 0.005 : side, side), y.padded(hasBars ? 0 : 0.06, 0.08)};
}

QPointF Frame::place(double atX, double atY) const {
    return {area.left() + area.width() * x.fractionOf(atX), area.bottom() - area.height() * y.fractionOf(atY)};
}

void ChartPainter::paint(QPainter& painter, const Chart& chart, const Frame& frame, bool asVectors) {
    painter.setRenderHint(QPainter::Antialiasing);
    if (const auto& shaded = chart.shaded)
        painter.fillRect(QRectF(QPointF(frame.place(shaded->first, 1).x(), frame.area.top()),
                                QPointF(frame.place(shaded->second, 1).x(), frame.area.bottom())),
                         withAlpha(colours::latest, 0.09));
    bool canvasInUse = false;
    const auto flushCanvas = [&] {
        if (std::exchange(canvasInUse, false))
            painter.drawImage(frame.area.topLeft(), m_canvas);
    };
    const bool crowded = chart.series.size() > 8;
    for (const Series& series : chart.series) {
        const double width = frame.lineWidth * series.weight;
        if (isLine(series) && !asVectors &&
            visiblePoints(*series.trace, frame.x) > (crowded ? 0 : frame.area.width() / 4)) {
            if (!std::exchange(canvasInUse, true)) {
                if (const QSize size = frame.area.size() * frame.pixelRatio; m_canvas.size() != size)
                    m_canvas = QImage(size, QImage::Format_ARGB32_Premultiplied);
                m_canvas.setDevicePixelRatio(frame.pixelRatio);
                m_canvas.fill(Qt::transparent);
            }
            paintDenseLine(m_canvas, series, frame.x, frame.y, width * frame.pixelRatio);
            continue;
        }
        flushCanvas();
        if (isLine(series))
            strokeLine(painter, series, outlineOf(*series.trace, frame), width, asVectors);
        else if (series.style == Style::Bars)
            paintBars(painter, series, frame);
        else
            paintPoints(painter, series, frame, asVectors);
    }
    flushCanvas();
    for (const Mark& mark : chart.marks)
        paintMark(painter, mark, frame);
}

void ChartPainter::paintReadout(QPainter& painter, const Chart& chart, const Frame& frame, QPointF pointer) {
    struct Reading {
        const Series* series;
        double x;
        double y;
        QPointF place;
    };
    std::vector<Reading> readings;
    for (const Series& series : chart.series) {
        if (series.trace->x.empty() || (series.name.isEmpty() && isLine(series) && chart.series.size() > 1))
            continue;
        const std::size_t i = nearestIndex(series, frame, pointer);
        readings.push_back(
            {&series, series.trace->x[i], series.trace->y[i], frame.place(series.trace->x[i], series.trace->y[i])});
    }
    if (readings.empty())
        return;
    const auto across = [&](const Reading& reading) { return std::abs(reading.place.x() - pointer.x()); };
    const Reading lead = std::ranges::min(readings, {}, across);
    std::erase_if(readings, [&](const Reading& reading) { return across(reading) > across(lead) + 12; });
    std::ranges::stable_sort(readings, {}, [&](const Reading& reading) {
        return std::isnan(reading.place.y()) ? 1e9
               : readings.size() > 6         ? std::abs(reading.place.y() - pointer.y())
                                             : reading.place.y();
    });
    readings.resize(std::min<std::size_t>(readings.size(), 6));

    QStringList lines{chart.xLabel + ' ' +
                      (!chart.categories.empty() ? chart.categories.value(qRound(lead.x))
                       : chart.countsTo          ? countText(std::llround(lead.x))
                                                 : scoreText(lead.x))};
    int width = painter.fontMetrics().horizontalAdvance(lines[0]);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(withAlpha(frame.palette.text().color(), 0.3));
    painter.drawLine(QPointF(lead.place.x(), frame.area.top()), QPointF(lead.place.x(), frame.area.bottom()));
    for (const Reading& reading : readings) {
        lines << (reading.series->name.isEmpty() ? chart.yLabel : reading.series->name) + "  " + scoreText(reading.y);
        width = std::max(width, painter.fontMetrics().horizontalAdvance(lines.back()));
        paintMark(painter, {Mark::Shape::Dot, reading.x, reading.y, reading.series->colour},
                  {frame.area, frame.x, frame.y, frame.lineWidth * 0.7, 1, frame.palette});
    }
    const int line = painter.fontMetrics().height();
    QRectF box(pointer + QPointF(14, 14), QSizeF(width + 16, static_cast<double>(lines.size() * line + 10)));
    if (box.right() > frame.area.right())
        box.moveRight(std::max(pointer.x() - 14, frame.area.left() + box.width()));
    box.moveBottom(std::min<double>(box.bottom(), frame.area.bottom()));
    painter.setPen(hairline(frame.palette));
    painter.setBrush(frame.palette.base());
    painter.drawRoundedRect(box, 4, 4);
    for (int i = 0; i < lines.size(); ++i) {
        painter.setPen(i == 0 ? frame.palette.text().color() : withAlpha(readings[i - 1].series->colour, 1));
        painter.drawText(box.topLeft() + QPointF(8, 5 + i * line + painter.fontMetrics().ascent()), lines[i]);
    }
}

} // namespace cairn
