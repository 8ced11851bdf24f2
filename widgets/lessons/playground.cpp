#include "widgets/lessons/playground.h"

#include "widgets/base/card.h"
#include "widgets/base/layouts.h"
#include "widgets/lessons/surface_view.h"
#include "widgets/train/run_chart.h"

#include <QSlider>

namespace cairn {

Playground::Playground()
    : m_surfaces(new SurfaceView), m_chart(new RunChart), m_slider(named(new QSlider(Qt::Horizontal), tr("Epoch"))) {
    // The surfaces' titles say what the cards would.
    for (Card* card : m_chart->findChildren<Card*>())
        card->hide();
    setLayout(column({{m_surfaces, 1}, {m_chart, 1}, m_slider}));
    connect(m_slider, &QSlider::valueChanged, this, &Playground::showEpoch);
}

void Playground::showRun(const Trained& run) {
    if (run.epochs.empty())
        return;
    m_run = std::make_shared<const Trained>(run);
    const QSignalBlocker quiet(m_slider);
    m_slider->setRange(1, static_cast<int>(run.epochs.size()));
    m_slider->setValue(m_slider->maximum());
    showEpoch(m_slider->maximum());
}

void Playground::showEpoch(std::int64_t epoch) {
    RunView view = viewOf({}, m_run->record, m_run->latest, m_run->history);
    view.state = RunSummary::State::Training;
    m_chart->showRun(view, RunChart::Measure::Loss,
                     epoch == view.epoch ? std::vector<std::int64_t>() : std::vector{epoch});
    m_drawing.start(
        {}, [epoch, run = m_run](const Progress&) { return SurfaceView::sceneOf(*run, epoch); },
        [this](SurfaceView::Scene scene) {
            m_surfaces->setScene(std::move(scene));
            emit frameShown();
        },
        Job::Urgency::Follow);
}

} // namespace cairn
