#pragma once

#include "core/lesson/results.h"
#include "widgets/base/job.h"

#include <QWidget>

class QSlider;

namespace cairn {

class RunChart;
class SurfaceView;

/// A training on two inputs: its surfaces over its curves, with a slider through its epochs.
class Playground : public QWidget {
    Q_OBJECT

public:
    Playground();

    void showRun(const Trained& run);

signals:
    void frameShown();

private:
    void showEpoch(std::int64_t epoch);

    std::shared_ptr<const Trained> m_run;
    SurfaceView* m_surfaces;
    RunChart* m_chart;
    QSlider* m_slider;
    Job m_drawing;
};

} // namespace cairn
