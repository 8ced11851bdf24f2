#pragma once

#include "widgets/checkpoints/checkpoint_ref.h"
#include "widgets/window/lazy_page.h"

#include <QTabWidget>

class QStackedWidget;

namespace cairn {

class ComparePage;
class Draft;
class EvaluatePage;
class InspectPage;
class LessonsPage;
class LogPage;
class OverlayPage;
class SweepPage;
class Training;
class TrainPage;

/// The tabs in the middle of the window, and the ways that lead from one to another.
/// Each `go` function brings its page to the front.
class Pages : public QTabWidget {
    Q_OBJECT

public:
    enum Tab { Train, Data, Networks, Compare, Inspect, Evaluate, Lessons };

    Pages(Draft& draft, Training& training);

    TrainPage& trainPage() const { return *m_train; }
    /// The Train page's; empty before the first.
    Path currentRun() const;
    TrainPage& goTrain();
    OverlayPage& goOverlay();
    SweepPage& goSweep();
    LogPage& goLog();
    ComparePage& goCompare();
    InspectPage& goInspect();
    EvaluatePage& goEvaluate();
    LessonsPage& goLessons();
    /// Null unless the Train tab shows several runs.
    OverlayPage* overlay() const;
    /// Stays on a page that is about one run's checkpoints, which then shows this run's.
    void selectRun(const Path& folder);

signals:
    void loadRequested(const cairn::Path& file);
    void openRequested(const cairn::Path& path);
    void presentingChanged(bool presenting);

private:
    template <typename Page>
    Page& go(Tab tab, LazyPage<Page>* lazy);

    /// The run that the Train tab is about, with its epoch; the path is empty if there is none.
    std::pair<Path, std::int64_t> followed() const;
    /// Makes the page in front show that run, if it is a page about one and has not seen this run.
    void followRun();

    Draft& m_draft;
    TrainPage* m_train;
    QStackedWidget* m_runPages;
    LazyPage<OverlayPage>* m_overlay;
    LazyPage<SweepPage>* m_sweep;
    LazyPage<LogPage>* m_log;
    LazyPage<ComparePage>* m_compare;
    LazyPage<InspectPage>* m_inspect;
    LazyPage<EvaluatePage>* m_evaluate;
    LazyPage<LessonsPage>* m_lessons;
    /// By tab: the run and epoch that were current when it last got something to show.
    std::map<int, std::pair<Path, std::int64_t>> m_seen;
};

} // namespace cairn
