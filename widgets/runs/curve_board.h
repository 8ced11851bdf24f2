#pragma once

#include "widgets/plots/chart.h"

#include <QWidget>

class QBoxLayout;
class QComboBox;
class QSlider;

namespace cairn {

class Plot;

/// Many curves on one plot, with a choice of smoothing and of steps or seconds along the bottom.
class CurveBoard : public QWidget {
    Q_OBJECT

public:
    struct Curve {
        Series series;
        /// Since the start, for each point; empty if unknown.
        std::shared_ptr<const std::vector<double>> seconds;
        /// The point to put a star on.
        std::optional<std::size_t> best;
    };

    /// `tools` go first in the row under the plot.
    CurveBoard(const QString& stepName, QLayout* tools);

    void setCurves(std::vector<Curve> curves, const QString& measure);
    Plot* plot() const { return m_plot; }

private:
    void redraw();

    std::vector<Curve> m_curves;
    QString m_measure;
    Plot* m_plot;
    QComboBox* m_axis;
    QSlider* m_smoothing;
};

} // namespace cairn
