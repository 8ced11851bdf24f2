#pragma once

#include "widgets/plots/frame.h"

#include <QImage>

namespace cairn {

/// Draws a chart's data inside its axes. A long line is reduced to the true extremes of each column of pixels and
/// written straight into an image, since QPainter takes seconds to stroke a thick, jagged path.
class ChartPainter {
public:
    void paint(QPainter& painter, const Chart& chart, const Frame& frame, bool asVectors);

private:
    QImage m_canvas;
};

void paintMark(QPainter& painter, const Mark& mark, const Frame& frame);

} // namespace cairn
