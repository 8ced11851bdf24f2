#pragma once

#include "core/lesson/results.h"

#include <QWidget>

class QBoxLayout;
class QLabel;

namespace cairn {

class Playground;
class Plot;
class RunChart;

/// Shows a step's results in the workbench's own views.
class LessonStage : public QWidget {
    Q_OBJECT

public:
    LessonStage();

    /// With no results, it shows `invitation`.
    void showResults(const std::vector<ActionResult>& results, const QString& invitation = {});

private:
    void showTrainings(const std::vector<const ActionResult*>& trainings);

    QLabel* m_invitation;
    RunChart* m_single;
    Plot* m_several;
    Playground* m_playground;
    QWidget* m_others;
};

} // namespace cairn
