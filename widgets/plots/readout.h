#pragma once

#include "widgets/plots/frame.h"

class QPainter;

namespace cairn {

/// The values of the lines nearest to the pointer, or the nearest point, in a box beside it.
void paintReadout(QPainter& painter, const Chart& chart, const Frame& frame, QPointF pointer);

} // namespace cairn
