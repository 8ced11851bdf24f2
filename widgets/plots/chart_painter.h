#pragma once

#include "widgets/plots/chart.h"

#include <QImage>
#include <QPalette>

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

/// Draws a chart's data inside its axes. A long line is reduced to the true extremes of each column of pixels and
/// written straight into an image, since QPainter takes seconds to stroke a thick, jagged path.
class ChartPainter {
public:
    struct Frame {
        QRect area;
        Scale x;
        Scale y;
        double lineWidth = 2;
        double pixelRatio = 1;
        QPalette palette;

        QPointF place(double atX, double atY) const;
    };

    void paint(QPainter& painter, const Chart& chart, const Frame& frame, bool asVectors);
    /// The values of the lines nearest to the pointer, or the nearest point, in a box beside it.
    static void paintReadout(QPainter& painter, const Chart& chart, const Frame& frame, QPointF pointer);

private:
    QImage m_canvas;
};

} // namespace cairn
