#pragma once

#include "widgets/plots/frame.h"

#include <QImage>

namespace cairn {

std::int64_t visiblePoints(const Trace& trace, const Scale& x);
/// Draws a line across the whole of a premultiplied image, as one vertical span for each column of pixels.
void paintDenseLine(QImage& canvas, const Series& series, const Scale& x, const Scale& y, double width);
/// The visible points, or the extremes of each column where they crowd. A y of NaN breaks the line.
std::vector<QPointF> outlineOf(const Trace& trace, const Frame& frame);

} // namespace cairn
