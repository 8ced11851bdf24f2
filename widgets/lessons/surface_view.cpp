#include "widgets/lessons/surface_view.h"

#include "widgets/base/strings.h"
#include "widgets/base/theme.h"

#include <QPainter>

#include <cstring>

namespace cairn {

SurfaceView::Scene SurfaceView::sceneOf(const Trained& run, std::int64_t epoch) {
    LoadedModel model = modelOf({run.record, run.best}, {});
    const Surface best = surfaceOf(model, false);
    model.weights = run.epochs.at(epoch - 1);
    const QString other = epoch == run.latest.epoch() ? tr("● Latest: epoch %1") : tr("Epoch %1");
    return {run.data, {tr("★ Best: epoch %1").arg(run.best.epoch()), other.arg(epoch)}, {best, surfaceOf(model, true)}};
}

void SurfaceView::setScene(Scene scene) {
    m_scene = std::move(scene);
    update();
}

void SurfaceView::drawGrid(QPainter& painter, const QRectF& box, const std::vector<float>& values, int side,
                           double strength) const {
    QImage image(side, side, QImage::Format_RGB32);
    for (int cell = 0; cell < side * side; ++cell)
        image.setPixel(cell % side, side - 1 - cell / side,
                       divergingColour(palette(), std::isnan(values[cell]) ? 0 : strength * values[cell]).rgb());
    painter.drawImage(box, image);
    painter.setPen(hairline(palette()));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(box);
}

void SurfaceView::drawRows(QPainter& painter, const QRectF& box) const {
    const Samples& rows = m_scene.data->of(Split::Fit);
    const double radius = std::max(2.2, box.width() / 90);
    painter.setPen(QPen(palette().base(), 0.8));
    for (std::int64_t row = 0; row < std::min<std::int64_t>(rows.rows, 600); ++row) {
        std::array<float, 2> point{};
        std::memcpy(point.data(), rows.input().values.data() + row * sizeof point, sizeof point);
        const QPointF place = box.center() + QPointF(point[0], -point[1]) * box.width() / (2 * Surface::reach);
        painter.setBrush(
            divergingColour(palette(), shadeOfTarget(m_scene.data->preprocessing, rows.targets()[row])).darker(115));
        if (box.contains(place))
            painter.drawEllipse(place, radius, radius);
    }
}

void SurfaceView::drawUnits(QPainter& painter, const QRectF& box) const {
    const auto& layers = m_scene.surfaces[1].layers;
    if (layers.empty())
        return;
    const double width = box.width() / static_cast<double>(layers.size());
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
        const auto count = static_cast<int>(std::min<std::size_t>(layers[layer].size(), 64));
        int across = 1;
        const auto sideFor = [&](int columns) {
            return std::min((width - 8) / columns, box.height() / std::ceil(static_cast<double>(count) / columns));
        };
        for (int columns = 2; columns <= count; ++columns)
            across = sideFor(columns) > sideFor(across) ? columns : across;
        const double side = sideFor(across);
        const QPointF corner = box.topLeft() + QPointF(width * static_cast<double>(layer), 0);
        painter.setPen(mutedText(palette()));
        painter.drawText(corner - QPointF(0, 6), tr("Layer %1").arg(layer + 1));
        for (int unit = 0; unit < count; ++unit) {
            const std::vector<float>& values = layers[layer][unit];
            const double largest = std::abs(std::ranges::max(values, {}, [](float value) { return std::abs(value); }));
            const std::div_t place = std::div(unit, across);
            drawGrid(painter, {corner + side * QPointF(place.rem, place.quot), QSizeF(side - 3, side - 3)}, values,
                     Surface::unitSide, 0.85 / std::max(1.0, largest));
        }
    }
}

void SurfaceView::draw(QPainter& painter, bool) {
    painter.fillRect(rect(), palette().base());
    if (!m_scene.data)
        return;
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    const int top = fontMetrics().height() + 12;
    const double side = std::min<double>(height() - top - 8, width() * 0.33);
    for (int panel = 0; panel < 2; ++panel) {
        const QRectF box(8 + panel * (side + 10), top, side, side);
        painter.setPen(panel == 0 ? colours::good : colours::latest);
        painter.setFont(scaledFont(font(), 1, true));
        painter.drawText(box.topLeft() - QPointF(0, 6), m_scene.titles[panel]);
        drawGrid(painter, box, m_scene.surfaces[panel].decision, Surface::side, 0.5);
        drawRows(painter, box);
    }
    painter.setFont(font());
    drawUnits(painter, {2 * side + 32, static_cast<double>(top), width() - 2 * side - 32, side});
}

std::string SurfaceView::numbersAsCsv() const {
    std::string csv = "column,row,best,shown\n";
    for (std::size_t cell = 0; cell < m_scene.surfaces[0].decision.size(); ++cell)
        csv += concat(cell % Surface::side, ',', cell / Surface::side, ',', m_scene.surfaces[0].decision[cell], ',',
                      m_scene.surfaces[1].decision[cell], '\n');
    return csv;
}

} // namespace cairn
