#include "widgets/plots/dense_line.h"

#include "core/base/extent.h"

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

std::pair<std::size_t, std::size_t> visibleRange(const Trace& trace, const Scale& x) {
    const std::size_t first = std::ranges::lower_bound(trace.x, x.low) - trace.x.begin();
    const std::size_t end = std::ranges::upper_bound(trace.x, x.high) - trace.x.begin();
    return {first > 0 ? first - 1 : 0, std::min(end + 1, trace.x.size())};
}

/// For each column, all that the line passes through there, as fractions of the y axis.
std::vector<Extent> reduce(const Trace& trace, const Scale& x, const Scale& y, int columns) {
    std::vector<Extent> spans(columns);
    std::size_t next = std::ranges::lower_bound(trace.x, x.low) - trace.x.begin();
    const auto crossing = [&](double at) -> double {
        if (next == 0 || next == trace.x.size())
            return NAN;
        const double before = y.fractionOf(trace.y[next - 1]);
        return before +
               (y.fractionOf(trace.y[next]) - before) * (at - trace.x[next - 1]) / (trace.x[next] - trace.x[next - 1]);
    };
    double entry = crossing(x.low);
    for (int column = 0; column < columns; ++column) {
        const double edge = x.valueAt(static_cast<double>(column + 1) / columns);
        Extent values;
        for (; next < trace.x.size() && trace.x[next] < edge; ++next)
            if (const double value = trace.y[next]; std::isfinite(value) && (!y.isLog || value > 0))
                values.take(value);
        const double exit = crossing(edge);
        for (const double fraction : {entry, y.fractionOf(values.least), y.fractionOf(values.most), exit})
            spans[column].take(fraction);
        entry = exit;
    }
    return spans;
}

/// A premultiplied colour times a number of 256ths.
QRgb scaled(QRgb colour, std::uint32_t share) {
    return (((colour & 0xFF00FF) * share >> 8) & 0xFF00FF) | ((((colour >> 8) & 0xFF00FF) * share) & 0xFF00FF00);
}

void lay(QRgb& pixel, QRgb colour) {
    pixel = colour + scaled(pixel, 255 - qAlpha(colour));
}

} // namespace

std::int64_t visiblePoints(const Trace& trace, const Scale& x) {
    const auto [first, end] = visibleRange(trace, x);
    return static_cast<std::int64_t>(end - first);
}

void paintDenseLine(QImage& canvas, const Series& series, const Scale& x, const Scale& y, double width) {
    const int columns = canvas.width();
    const double height = canvas.height();
    const std::vector<Extent> spans = reduce(*series.trace, x, y, columns);
    const QRgb colour = qPremultiply(series.colour.rgba());
    const std::int64_t stride = canvas.bytesPerLine() / 4;
    auto* const pixels = reinterpret_cast<QRgb*>(canvas.bits());
    const int thickness = std::max(1, qRound(width));
    const int dash = 3 * thickness;
    for (int column = 0; column < columns; ++column) {
        Extent span;
        for (int near = std::max(0, column - thickness / 2); near < std::min(columns, column + (thickness + 1) / 2);
             ++near)
            span.take(spans[near]);
        if (span.empty())
            continue;
        const double top = std::clamp((1 - span.most) * height - width / 2, 0.0, height);
        const double bottom = std::clamp((1 - span.least) * height + width / 2, 0.0, height);
        // The gap of a dash fades and does not vanish, or it could hide a spike.
        const QRgb ink = series.style == Series::Style::Dashed && column % (2 * dash) >= dash
                             ? scaled(colour, bottom - top > 4 * width ? 110 : 0)
                             : colour;
        const auto first = static_cast<std::int64_t>(top);
        const auto last = static_cast<std::int64_t>(std::ceil(bottom)) - 1;
        if (first > last)
            continue;
        const auto edge = [&](std::int64_t row) {
            const double covered =
                std::min<double>(bottom, static_cast<double>(row + 1)) - std::max(top, static_cast<double>(row));
            lay(pixels[row * stride + column], scaled(ink, static_cast<std::uint32_t>(256 * covered)));
        };
        edge(first);
        if (last > first)
            edge(last);
        for (std::int64_t row = first + 1; row < last; ++row) {
            if (qAlpha(ink) == 255)
                pixels[row * stride + column] = ink;
            else
                lay(pixels[row * stride + column], ink);
        }
    }
}

std::vector<QPointF> outlineOf(const Trace& trace, const Frame& frame) {
    std::vector<QPointF> points;
    const QRect& area = frame.area;
    const int columns = 2 * area.width();
    if (const auto [first, end] = visibleRange(trace, frame.x);
        static_cast<std::int64_t>(end - first) <= std::int64_t{2} * columns) {
        for (std::size_t i = first; i < end; ++i)
            points.push_back(frame.place(trace.x[i], trace.y[i]));
        return points;
    }
    double left = area.left();
    for (const Extent& span : reduce(trace, frame.x, frame.y, columns)) {
        for (const double fraction : {span.most, span.least})
            points.emplace_back(left, span.empty() ? NAN : area.bottom() - area.height() * fraction);
        left += 0.5;
    }
    return points;
}

} // namespace cairn
