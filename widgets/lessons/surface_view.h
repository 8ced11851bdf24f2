#pragma once

#include "core/lesson/results.h"
#include "core/lesson/surface.h"
#include "widgets/plots/figure.h"

namespace cairn {

/// Two decision surfaces under the fit rows, the best epoch's and another's, beside that one's hidden units.
class SurfaceView : public Figure {
    Q_OBJECT

public:
    struct Scene {
        std::shared_ptr<const Dataset> data;
        std::array<QString, 2> titles;
        std::array<Surface, 2> surfaces;
    };

    SurfaceView() : Figure(tr("Decision surfaces")) {}

    /// Computes; not for the window's thread.
    static Scene sceneOf(const Trained& run, std::int64_t epoch);
    void setScene(Scene scene);

protected:
    void draw(QPainter& painter, bool asVectors) override;
    std::string numbersAsCsv() const override;

private:
    void drawGrid(QPainter& painter, const QRectF& box, const std::vector<float>& values, int side,
                  double strength) const;
    void drawRows(QPainter& painter, const QRectF& box) const;
    void drawUnits(QPainter& painter, const QRectF& box) const;

    Scene m_scene;
};

} // namespace cairn
