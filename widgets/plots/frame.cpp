#include "widgets/plots/frame.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace cairn {
namespace {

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
        const double half = series.style == Series::Style::Bars ? trace.barWidth() / 2 : 0;
        hasBars |= series.style == Series::Style::Bars;
        for (const double value : series.style == Series::Style::Points
                                      ? trace.x
                                      : std::vector{trace.x.front() - half, trace.x.back() + half})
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

std::vector<QPointF> Frame::cut(const std::vector<QPointF>& line) const {
    const QRectF inside(area);
    std::vector<QPointF> parts;
    QPointF from(NAN, NAN);
    for (const QPointF to : line) {
        const QPointF step = to - from;
        const auto across =
            std::minmax({(inside.left() - from.x()) / step.x(), (inside.right() - from.x()) / step.x()});
        const auto down = std::minmax({(inside.top() - from.y()) / step.y(), (inside.bottom() - from.y()) / step.y()});
        const double enters = std::max({0.0, across.first, down.first});
        const double leaves = std::min({1.0, across.second, down.second});
        const bool crosses = !std::isnan(step.y()) && enters < leaves;
        if (crosses && enters > 0)
            parts.push_back(from + enters * step);
        if (crosses && leaves < 1)
            parts.push_back(from + leaves * step);
        parts.push_back(!std::isnan(to.y()) && inside.contains(to) ? to : QPointF(to.x(), NAN));
        from = to;
    }
    return parts;
}

} // namespace cairn
