#pragma once

#include "widgets/plots/chart_painter.h"
#include "widgets/plots/figure.h"

class QCustomPlot;

namespace cairn {

/// A chart with axes and a legend. The wheel zooms, a drag pans, a double click shows it all again, and the pointer
/// or the arrow keys read values off. This is the one class that knows QCustomPlot.
class Plot : public Figure {
    Q_OBJECT

public:
    explicit Plot(const QString& name);

    /// Cheap enough to call at every frame. Any zoom is kept.
    void setChart(Chart chart);
    const Chart& chart() const { return m_chart; }
    void setLogarithmic(bool logarithmic);
    /// A drag then moves something along the x axis, and does not pan.
    void setDraggable(bool draggable);
    void resetView();
    QPoint placeOf(double x, double y) const { return frame().place(x, y).toPoint(); }

signals:
    /// A click, Return, or the end of a drag that did not pan.
    void picked(double x);
    void dragged(double x);

protected:
    void draw(QPainter& painter, bool asVectors) override;
    std::string numbersAsCsv() const override { return chartAsCsv(m_chart); }
    void paintEvent(QPaintEvent*) override {}
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    class Layer;

    Frame frame() const;
    void restyle();
    void updateLegend();
    void updateTickers();
    void refresh();
    void point(std::optional<QPointF> pointer);
    void pick(QPointF pointer);

    Chart m_chart;
    ChartPainter m_painter;
    QCustomPlot* m_plot;
    QAction* m_logAction;
    bool m_zoomed = false;
    bool m_draggable = false;
    std::optional<QPointF> m_pointer;
    QPoint m_pressedAt;
    QString m_legendKey;
};

} // namespace cairn
