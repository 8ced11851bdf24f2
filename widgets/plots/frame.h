#pragma once

#include "widgets/plots/chart.h"

#include <QPalette>
#include <QRect>

namespace cairn {

/// The values at the two ends of an axis.
struct Scale {
    double low = 0;
    double high = 1;
    bool isLog = false;

    /// 0 at `low` and 1 at `high`; NaN for a value that has no place.
    double fractionOf(double value) const;
    double valueAt(double fraction) const;
};

/// The least scales that hold a chart, with a margin.
std::pair<Scale, Scale> scalesFor(const Chart& chart, bool logY);

/// The inside of a plot's axes, and how to draw there.
struct Frame {
    QRect area;
    Scale x;
    Scale y;
    double lineWidth = 2;
    double pixelRatio = 1;
    QPalette palette;

    QPointF place(double atX, double atY) const;
    /// The parts of a line that lie in the area. A y of NaN breaks a line, both here and in the result.
    std::vector<QPointF> cut(const std::vector<QPointF>& line) const;
};

} // namespace cairn
