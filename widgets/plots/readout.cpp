#include "widgets/plots/readout.h"

#include "widgets/base/strings.h"
#include "widgets/base/theme.h"
#include "widgets/plots/chart_painter.h"

#include <QPainter>

namespace cairn {
namespace {

std::size_t nearestIndex(const Series& series, const Frame& frame, QPointF pointer) {
    const Trace& trace = *series.trace;
    if (series.style == Series::Style::Points) {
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

void paintReadout(QPainter& painter, const Chart& chart, const Frame& frame, QPointF pointer) {
    struct Reading {
        const Series* series;
        double x;
        double y;
        QPointF place;
    };
    std::vector<Reading> readings;
    for (const Series& series : chart.series) {
        if (series.trace->x.empty() || (series.name.isEmpty() && series.isLine() && chart.series.size() > 1))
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
