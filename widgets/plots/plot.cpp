#include "widgets/plots/plot.h"

#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/base/theme.h"
#include "widgets/plots/readout.h"

#include <qcustomplot.h>

namespace cairn {
namespace {

constexpr int mostLegendItems = 12;

/// Numbers as people write them: 20,000 and 0.25.
template <typename Ticker>
class PlainTicker : public Ticker {
public:
    explicit PlainTicker(bool wholeNumbers = false) : m_wholeNumbers(wholeNumbers) {
        this->setTickStepStrategy(QCPAxisTicker::tssReadability);
    }

protected:
    double getTickStep(const QCPRange& range) override {
        const double step = Ticker::getTickStep(range);
        return m_wholeNumbers ? std::max(1.0, std::floor(step)) : step;
    }

    QString getTickLabel(double tick, const QLocale&, QChar, int) override {
        return std::abs(tick) >= 10'000 && std::abs(tick) < 1e10 && tick == std::round(tick)
                   ? countText(std::llround(tick))
                   : QString::number(tick, 'g', 6);
    }

private:
    bool m_wholeNumbers;
};

/// An entry of the legend. QCustomPlot's own counts on clipping, which an SVG does not get.
class LegendEntry : public QCPGraph {
public:
    using QCPGraph::QCPGraph;

protected:
    void drawLegendIcon(QCPPainter* painter, const QRectF& icon) const override {
        painter->setPen(pen());
        painter->drawLine(QLineF(icon.left(), icon.center().y(), icon.right(), icon.center().y()));
    }
};

Scale scaleOf(const QCPAxis* axis) {
    return {axis->range().lower, axis->range().upper, axis->scaleType() == QCPAxis::stLogarithmic};
}

} // namespace

/// Lets Cairn paint on one of QCustomPlot's layers.
class Plot::Layer : public QCPLayerable {
public:
    Layer(QCustomPlot* plot, const QString& layer, std::function<void(QCPPainter&)> paint)
        : QCPLayerable(plot, layer), m_paint(std::move(paint)) {}

protected:
    QRect clipRect() const override { return parentPlot()->axisRect()->rect(); }
    void applyDefaultAntialiasingHint(QCPPainter*) const override {}
    void draw(QCPPainter* painter) override {
        painter->setFont(parentPlot()->font());
        m_paint(*painter);
    }

private:
    std::function<void(QCPPainter&)> m_paint;
};

Plot::Plot(const QString& name)
    : Figure(name), m_plot(new QCustomPlot), m_logAction(new QAction(tr("Logarithmic axis"))) {
    // Not sooner: each of these sends an event, and event() reads the members.
    m_logAction->setParent(this);
    addAction(m_logAction);
    setLayout(row({m_plot}));
    m_plot->setFocusPolicy(Qt::NoFocus);
    m_plot->setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    m_plot->plotLayout()->insertRow(0);
    m_plot->plotLayout()->addElement(0, 0, new QCPLayoutInset);
    m_plot->plotLayout()->setRowSpacing(0);
    m_plot->plotLayout()->setRowStretchFactor(0, 0.001);
    m_plot->axisRect()->insetLayout()->take(m_plot->legend);
    qobject_cast<QCPLayoutInset*>(m_plot->plotLayout()->element(0, 0))
        ->addElement(m_plot->legend, Qt::AlignTop | Qt::AlignRight);
    m_plot->legend->setFillOrder(QCPLegend::foColumnsFirst);
    m_plot->legend->setBorderPen(Qt::NoPen);
    m_plot->legend->setBrush(Qt::NoBrush);
    m_plot->legend->setVisible(true);
    new Layer(m_plot, "main", [this](QCPPainter& painter) {
        Frame where = frame();
        where.pixelRatio = painter.device()->devicePixelRatioF();
        m_painter.paint(painter, m_chart, where, painter.modes().testFlag(QCPPainter::pmVectorized));
    });
    new Layer(m_plot, "overlay", [this](QCPPainter& painter) {
        if (m_pointer && m_plot->axisRect()->rect().contains(m_pointer->toPoint()))
            paintReadout(painter, m_chart, frame(), *m_pointer);
    });

    m_logAction->setCheckable(true);
    connect(m_logAction, &QAction::toggled, this, &Plot::resetView);
    addAction(tr("Show all"), this, &Plot::resetView);
    connect(m_plot, &QCustomPlot::mouseDoubleClick, this, &Plot::resetView);
    connect(m_plot, &QCustomPlot::mouseWheel, this, [this] { m_zoomed = true; });
    connect(m_plot, &QCustomPlot::mousePress, this, [this](QMouseEvent* event) { m_pressedAt = event->pos(); });
    connect(m_plot, &QCustomPlot::mouseMove, this, [this](QMouseEvent* event) {
        const bool isHeld = event->buttons().testFlag(Qt::LeftButton);
        if (isHeld && m_draggable)
            emit dragged(m_plot->xAxis->pixelToCoord(event->position().x()));
        m_zoomed |= isHeld && !m_draggable && (event->pos() - m_pressedAt).manhattanLength() > 3;
        point(event->position());
    });
    connect(m_plot, &QCustomPlot::mouseRelease, this, [this](QMouseEvent* event) {
        if (event->button() != Qt::LeftButton)
            return;
        if ((event->pos() - m_pressedAt).manhattanLength() <= 3)
            pick(event->position());
        else if (m_draggable)
            emit picked(m_plot->xAxis->pixelToCoord(event->position().x()));
    });
    restyle();
}

void Plot::setChart(Chart chart) {
    m_chart = std::move(chart);
    refresh();
}

void Plot::setLogarithmic(bool logarithmic) {
    m_logAction->setChecked(logarithmic);
}

void Plot::setDraggable(bool draggable) {
    m_draggable = draggable;
    m_plot->setInteraction(QCP::iRangeDrag, !draggable);
    m_plot->setCursor(draggable ? Qt::SplitHCursor : Qt::ArrowCursor);
}

void Plot::resetView() {
    m_zoomed = false;
    refresh();
}

Frame Plot::frame() const {
    return {m_plot->axisRect()->rect(), scaleOf(m_plot->xAxis),
            scaleOf(m_plot->yAxis),     std::max(2.0, fontMetrics().height() / 8.0),
            devicePixelRatioF(),        palette()};
}

void Plot::restyle() {
    m_plot->setBackground(palette().base());
    for (QCPAxis* axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->setBasePen(hairline(palette()));
        axis->setTickPen(Qt::NoPen);
        axis->setSubTicks(false);
        axis->setTickLabelColor(mutedText(palette()));
        axis->setLabelColor(mutedText(palette()));
        axis->setTickLabelFont(font());
        axis->setLabelFont(font());
        axis->setNumberFormat("g");
        axis->grid()->setPen(blend(hairline(palette()), palette().base().color(), 0.35));
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }
    m_plot->legend->setFont(font());
    m_plot->legend->setTextColor(palette().text().color());
    m_plot->legend->setIconSize(22, fontMetrics().height());
    m_legendKey = "stale";
    refresh();
}

void Plot::updateLegend() {
    std::vector<const Series*> listed;
    QString key = QString::number(width());
    int widest = 0;
    for (const Series& series : m_chart.series) {
        if (series.name.isEmpty() || listed.size() == mostLegendItems)
            continue;
        listed.push_back(&series);
        key += series.name + series.colour.name();
        widest = std::max(widest, fontMetrics().horizontalAdvance(series.name.left(40)) + 40);
    }
    if (std::exchange(m_legendKey, key) == key)
        return;
    m_plot->clearGraphs();
    m_plot->legend->setWrap(std::max(1, (width() - 20) / std::max(1, widest)));
    for (const Series* series : listed) {
        auto* entry = new LegendEntry(m_plot->xAxis, m_plot->yAxis);
        entry->setName(series->name.left(40));

        entry->setPen(QPen(series->colour, series->isLine() ? frame().lineWidth * 1.2 : 8,
                           series->style == Series::Style::Dashed ? Qt::DashLine : Qt::SolidLine, Qt::FlatCap));
    }
    m_plot->plotLayout()->element(0, 0)->setMinimumSize(
        0, listed.empty() ? 0 : m_plot->legend->minimumOuterSizeHint().height() + 2);
    m_plot->axisRect()->setMinimumMargins({10, listed.empty() ? 12 : 2, 14, 10});
}

void Plot::updateTickers() {
    const auto tickerFor = [](const QCPAxis* axis, bool whole, int count) {
        const Scale scale = scaleOf(axis);
        // Within a factor of ten or so, powers of ten would leave the axis bare.
        QSharedPointer<QCPAxisTicker> ticker;
        if (scale.isLog && scale.high / scale.low > 30)
            ticker.reset(new PlainTicker<QCPAxisTickerLog>);
        else
            ticker.reset(new PlainTicker<QCPAxisTicker>(whole));
        ticker->setTickCount(std::clamp(count, 2, 6));
        return ticker;
    };
    const int line = fontMetrics().height();
    m_plot->yAxis->setTicker(tickerFor(m_plot->yAxis, false, height() / (4 * line)));
    m_plot->xAxis->setTicker(tickerFor(m_plot->xAxis, m_chart.countsTo.has_value(), width() / (8 * line)));
    if (const auto count = static_cast<int>(m_chart.categories.size()); count > 0) {
        const auto names = QSharedPointer<QCPAxisTickerText>::create();
        const int every = count * 3 * line / std::max(1, width()) + 1;
        for (int i = 0; i < count; i += every)
            names->addTick(
                i, fontMetrics().elidedText(m_chart.categories[i], Qt::ElideRight, (width() - 70) * every / count));
        m_plot->xAxis->setTicker(names);
    }
}

void Plot::refresh() {
    if (!isVisible())
        return;
    const bool logY = m_logAction->isChecked();
    if (!m_zoomed) {
        const auto [x, y] = scalesFor(m_chart, logY);
        for (const auto& [axis, scale] : {std::pair(m_plot->xAxis, x), std::pair(m_plot->yAxis, y)}) {
            axis->setScaleType(scale.isLog ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
            axis->setRange(scale.low, scale.high);
        }
    }
    m_plot->xAxis->setLabel(m_chart.xLabel);
    m_plot->yAxis->setLabel(logY ? tr("%1 (above 0)").arg(m_chart.yLabel) : m_chart.yLabel);
    updateTickers();
    updateLegend();
    m_plot->setBufferDevicePixelRatio(devicePixelRatioF());
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void Plot::point(std::optional<QPointF> pointer) {
    m_pointer = pointer;
    m_plot->layer("overlay")->replot();
}

void Plot::pick(QPointF pointer) {
    if (m_plot->axisRect()->rect().contains(pointer.toPoint()))
        emit picked(m_plot->xAxis->pixelToCoord(pointer.x()));
}

void Plot::draw(QPainter& painter, bool asVectors) {
    // QCustomPlot needs a painter of its own kind on the device, and an SVG or a PDF can be begun only once.
    m_pointer.reset();
    QPicture recording;
    QCPPainter recorder;
    QPaintDevice* const device = asVectors ? &recording : painter.device();
    if (!asVectors)
        painter.end();
    recorder.begin(device);
    recorder.setMode(QCPPainter::pmVectorized, asVectors);
    recorder.setMode(QCPPainter::pmNonCosmetic);
    m_plot->toPainter(&recorder);
    recorder.end();
    if (asVectors)
        painter.drawPicture(0, 0, recording);
}

bool Plot::event(QEvent* event) {
    const bool handled = Figure::event(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
        restyle();
    else if (event->type() == QEvent::Show || event->type() == QEvent::Resize)
        refresh();
    else if (m_pointer && (event->type() == QEvent::Leave || event->type() == QEvent::FocusOut))
        point(std::nullopt);
    return handled;
}

void Plot::keyPressEvent(QKeyEvent* event) {
    const QPointF pointer = m_pointer.value_or(m_plot->axisRect()->center());
    const int key = event->key();
    if (key == Qt::Key_Left || key == Qt::Key_Right) {
        point(pointer + QPointF((key == Qt::Key_Left ? -1 : 1) * (event->modifiers() & Qt::ShiftModifier ? 1 : 8), 0));
    } else if (key == Qt::Key_Return) {
        pick(pointer);
    } else if (key == Qt::Key_Plus || key == Qt::Key_Minus) {
        m_zoomed = true;
        m_plot->xAxis->scaleRange(key == Qt::Key_Plus ? 0.7 : 1.4, m_plot->xAxis->pixelToCoord(pointer.x()));
        refresh();
    } else if (key == Qt::Key_0) {
        resetView();
    } else {
        Figure::keyPressEvent(event);
    }
}

} // namespace cairn
