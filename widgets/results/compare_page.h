#pragma once

#include "core/analysis/comparing/comparison.h"
#include "widgets/base/job.h"
#include "widgets/checkpoints/checkpoint_ref.h"

#include <QWidget>

class QLabel;
class QSlider;
class QTabWidget;

namespace cairn {

class Banner;
class BehaviourView;
class CheckpointPicker;
class Draft;
class Plot;
class TableView;
class WeightsView;

/// Which of two checkpoints is better, where they differ, and on which examples.
class ComparePage : public QWidget {
    Q_OBJECT

public:
    /// Files that record no network and data are scored on the draft's.
    ComparePage(const Draft& draft, const std::function<Path()>& currentRun);

    void compare(const CheckpointRef& a, const CheckpointRef& b);

signals:
    void compared();

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Outcome;

    void refresh(Job::Urgency urgency, const Path& movedData = {});
    void followDraft();
    void showOutcome(Outcome outcome, bool movesSlider);
    void showDifferences(const Comparison& comparison);
    void traceLine();

    const Draft& m_draft;
    /// The draft as the comparison on show found it. Empty if neither side needs it.
    std::optional<Experiment> m_usedDraft;
    std::shared_ptr<CheckpointOpener> m_opener = std::make_shared<CheckpointOpener>();
    std::shared_ptr<const ScoreComparison> m_scores;
    CheckpointPicker* m_a;
    CheckpointPicker* m_b;
    QSlider* m_slider;
    Banner* m_status;
    QLabel* m_verdict;
    QLabel* m_notes;
    Banner* m_caveats;
    QLabel* m_empty;
    QTabWidget* m_tabs;
    WeightsView* m_weights;
    BehaviourView* m_behaviour;
    Plot* m_line;
    TableView* m_differences;
    Job m_comparing;
    Job m_tracing;
};

} // namespace cairn
