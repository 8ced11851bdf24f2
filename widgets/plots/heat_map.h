#pragma once

#include "core/analysis/tensor_grid.h"
#include "widgets/plots/figure.h"

namespace cairn {

/// A grid of numbers as colours around 0, with its scale. The wheel zooms, and the pointer reads a cell.
class HeatMap : public Figure {
    Q_OBJECT

public:
    struct Content {
        QString title;
        TensorGrid grid;
        /// The magnitude that gets the full colour.
        double limit = 0;
        /// With these it is a confusion matrix: actual classes down, predicted across, and the counts written in.
        QStringList classes;
    };

    explicit HeatMap(const QString& name);

    void setContent(Content content);
    const Content& content() const { return m_content; }
    QPoint placeOf(std::int64_t row, std::int64_t column) const;
    /// Makes these share their zoom and the cell that they read.
    static void link(const std::vector<HeatMap*>& maps);

signals:
    void cellPicked(std::int64_t row, std::int64_t column);
    void viewChanged();

protected:
    void draw(QPainter& painter, bool asVectors) override;
    std::string numbersAsCsv() const override;
    bool event(QEvent* event) override;

private:
    QRectF area() const;
    QRectF cellRect(std::int64_t row, std::int64_t column) const;
    void drawCells(QPainter& painter) const;
    void drawClasses(QPainter& painter) const;
    void drawFooter(QPainter& painter) const;
    void moveTo(QPointF pointer, bool dragging);
    void zoom(QPointF pointer, double factor);
    bool takeKey(int key);

    Content m_content;
    QImage m_image;
    /// The visible part, as fractions of the grid.
    QRectF m_view{0, 0, 1, 1};
    std::optional<QPoint> m_cell;
    QPointF m_pointer;
};

/// A confusion matrix, or the difference of two.
HeatMap::Content confusionContent(const QString& title, const std::vector<std::string>& classes,
                                  const std::vector<std::int64_t>& counts);

} // namespace cairn
