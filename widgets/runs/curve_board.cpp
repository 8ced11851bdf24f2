#include "widgets/runs/curve_board.h"

#include "widgets/base/layouts.h"
#include "widgets/base/theme.h"
#include "widgets/plots/plot.h"

#include <QCheckBox>
#include <QComboBox>
#include <QSlider>

namespace cairn {

CurveBoard::CurveBoard(const QString& stepName, QLayout* tools)
    : m_plot(new Plot(tr("Curves"))),
      m_axis(choice(tr("Along the bottom"), {stepName, tr("seconds")}, this,
                    [this](int) {
                        m_plot->resetView();
                        redraw();
                    })),
      m_smoothing(named(new QSlider(Qt::Horizontal), tr("Smoothing"))) {
    m_smoothing->setMaximumWidth(120);
    auto* logarithmic = new QCheckBox(tr("Log axis"));
    connect(logarithmic, &QCheckBox::toggled, m_plot, &Plot::setLogarithmic);
    connect(m_smoothing, &QSlider::valueChanged, this, &CurveBoard::redraw);
    setLayout(
        column({{m_plot, 1}, row({tools, logarithmic, Spring(), new QLabel(tr("Smooth")), m_smoothing, m_axis})}));
}

void CurveBoard::setCurves(std::vector<Curve> curves, const QString& measure) {
    m_curves = std::move(curves);
    if (std::exchange(m_measure, measure) != measure)
        m_plot->resetView();
    redraw();
}

void CurveBoard::redraw() {
    const bool bySeconds = m_axis->currentIndex() == 1;
    const double weight = 1 - std::pow(0.005, m_smoothing->value() / 99.0);
    Chart chart{.xLabel = m_axis->currentText(),
                .yLabel = m_measure,
                .countsTo = bySeconds ? std::nullopt : std::optional(1.0),
                .skipsOpening = true};
    std::vector<Series> raw;
    for (const Curve& curve : m_curves) {
        Series series = curve.series;
        if (bySeconds && !curve.seconds)
            continue;
        if (bySeconds)
            series.trace = traceOf(*curve.seconds, series.trace->y);
        if (curve.best)
            chart.marks.push_back(
                {Mark::Shape::Star, series.trace->x[*curve.best], series.trace->y[*curve.best], series.colour});
        if (weight > 0) {
            raw.push_back({{}, withAlpha(series.colour, 0.22), series.trace, Series::Style::Solid, 0.5});
            series.trace = smoothed(*series.trace, weight);
        }
        chart.series.push_back(std::move(series));
    }
    chart.series.insert(chart.series.begin(), raw.begin(), raw.end());
    m_plot->setChart(std::move(chart));
}

} // namespace cairn
