#pragma once

#include "core/lesson/lesson_run.h"

#include <QWidget>

class QBoxLayout;
class QPushButton;

namespace cairn {

/// The words of one step: its text, controls and question, and then what came of it.
class StepPanel : public QWidget {
    Q_OBJECT

public:
    StepPanel();

    void showStep(const LessonStep& step, const LessonSetup& setup);
    void showOutcome(const LessonStep& step, const StepOutcome& outcome);
    void clearOutcome();

signals:
    void controlChanged(const std::string& name, std::int64_t position);
    void runRequested();

private:
    void addControl(const Control& control, std::int64_t position);

    QBoxLayout* m_setting;
    QBoxLayout* m_outcome;
    std::vector<QPushButton*> m_choices;
    std::optional<std::int64_t> m_guess;
};

} // namespace cairn
