#include "widgets/window/pages.h"

#include "widgets/checkpoints/inspect_page.h"
#include "widgets/experiment/data_page.h"
#include "widgets/experiment/draft.h"
#include "widgets/experiment/network_page.h"
#include "widgets/lessons/lessons_page.h"
#include "widgets/results/compare_page.h"
#include "widgets/results/evaluate_page.h"
#include "widgets/runs/log_page.h"
#include "widgets/runs/overlay_page.h"
#include "widgets/runs/sweep_page.h"
#include "widgets/train/train_page.h"

#include <QStackedWidget>
#include <QTabBar>

namespace cairn {

Pages::Pages(Draft& draft, Training& training)
    : m_draft(draft), m_train(new TrainPage(training)), m_runPages(new QStackedWidget) {
    const auto run = [this] { return currentRun(); };
    m_overlay = new LazyPage<OverlayPage>([] { return new OverlayPage; });
    m_sweep = new LazyPage<SweepPage>([this] {
        auto* page = new SweepPage;
        connect(page, &SweepPage::runRequested, this, &Pages::openRequested);
        return page;
    });
    m_log = new LazyPage<LogPage>([this] {
        auto* page = new LogPage;
        connect(page, &LogPage::inspectRequested, this, [this](const Path& file) { goInspect().open(file); });
        connect(page, &LogPage::compareRequested, this,
                [this](const Path& a, const Path& b) { goCompare().compare({a}, {b}); });
        return page;
    });
    m_compare = new LazyPage<ComparePage>([=, this] { return new ComparePage(m_draft, run); });
    m_inspect = new LazyPage<InspectPage>([this] {
        auto* page = new InspectPage;
        connect(page, &InspectPage::loadRequested, this, &Pages::loadRequested);
        return page;
    });
    m_evaluate = new LazyPage<EvaluatePage>([=, this] {
        auto* page = new EvaluatePage(run);
        connect(page, &EvaluatePage::loadRequested, this, &Pages::loadRequested);
        return page;
    });
    m_lessons = new LazyPage<LessonsPage>([this] {
        auto* page = new LessonsPage(m_draft);
        connect(page, &LessonsPage::presentingChanged, this, &Pages::presentingChanged);
        connect(page, &LessonsPage::workbenchRequested, this, [this](const Experiment& experiment) {
            m_draft.replace(experiment);
            goTrain();
        });
        return page;
    });
    for (QWidget* page : std::initializer_list<QWidget*>{m_train, m_overlay, m_sweep, m_log})
        m_runPages->addWidget(page);

    setDocumentMode(true);
    tabBar()->setAccessibleName(tr("Pages"));
    addTab(m_runPages, tr("Train"));
    addTab(new LazyPage<DataPage>([this] { return new DataPage(m_draft); }), tr("Data"));
    addTab(new LazyPage<NetworkPage>([this] { return new NetworkPage(m_draft); }), tr("Network"));
    addTab(m_compare, tr("Compare"));
    addTab(m_inspect, tr("Inspect"));
    addTab(m_evaluate, tr("Evaluate"));
    addTab(m_lessons, tr("Lessons"));
    connect(this, &QTabWidget::currentChanged, this, &Pages::followRun);
    connect(m_train, &TrainPage::runLoaded, this, &Pages::followRun);
    connect(&training, &Training::ended, this, &Pages::followRun);
    connect(m_train, &TrainPage::compareRequested, this,
            [this](const CheckpointRef& a, const CheckpointRef& b) { goCompare().compare(a, b); });
    connect(m_train, &TrainPage::evaluateRequested, this,
            [this](const CheckpointRef& checkpoint) { goEvaluate().evaluate(checkpoint); });
}

Path Pages::currentRun() const {
    return m_train->run() ? m_train->run()->path : Path();
}

template <typename Page>
Page& Pages::go(Tab tab, LazyPage<Page>* lazy) {
    m_seen[tab] = followed();
    if (tab == Train)
        m_runPages->setCurrentWidget(lazy);
    setCurrentIndex(tab);
    return lazy->page();
}

std::pair<Path, std::int64_t> Pages::followed() const {
    if (m_runPages->currentWidget() == m_sweep)
        return {m_sweep->page().chosenRun(), 0};
    const RunView* const run = m_train->run();
    // A run in training has no best.pt for a moment, and any other that lacks one should say so.
    if (!run || (run->state == RunSummary::State::Training && !std::filesystem::exists(RunFolder(run->path).best())))
        return {};
    return {run->path, run->epoch};
}

void Pages::followRun() {
    const auto run = followed();
    if (run.first.empty() || m_seen[currentIndex()] == run)
        return;
    const RunFolder folder(run.first);
    if (currentIndex() == Compare)
        goCompare().compare({folder.best()}, {folder.latest()});
    else if (currentIndex() == Inspect)
        goInspect().open(folder.best());
    else if (currentIndex() == Evaluate)
        goEvaluate().evaluate(CheckpointRef{folder.best()});
}

void Pages::selectRun(const Path& folder) {
    m_runPages->setCurrentWidget(m_train);
    if (currentIndex() != Compare && currentIndex() != Inspect && currentIndex() != Evaluate)
        setCurrentIndex(Train);
    m_train->showRun(folder);
    followRun();
}

TrainPage& Pages::goTrain() {
    m_runPages->setCurrentWidget(m_train);
    setCurrentIndex(Train);
    return *m_train;
}

OverlayPage& Pages::goOverlay() {
    return go(Train, m_overlay);
}

SweepPage& Pages::goSweep() {
    return go(Train, m_sweep);
}

LogPage& Pages::goLog() {
    return go(Train, m_log);
}

ComparePage& Pages::goCompare() {
    return go(Compare, m_compare);
}

InspectPage& Pages::goInspect() {
    return go(Inspect, m_inspect);
}

EvaluatePage& Pages::goEvaluate() {
    return go(Evaluate, m_evaluate);
}

LessonsPage& Pages::goLessons() {
    return go(Lessons, m_lessons);
}

OverlayPage* Pages::overlay() const {
    return m_runPages->currentWidget() == m_overlay ? &m_overlay->page() : nullptr;
}

} // namespace cairn
