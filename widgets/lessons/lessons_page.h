#pragma once

#include "core/lesson/lesson_run.h"
#include "widgets/base/job.h"

#include <QTimer>
#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QPushButton;
class QSpinBox;

namespace cairn {

class Banner;
class Draft;
class LessonStage;
class StepPanel;

/// Gives a lesson, step by step: predict, run, explain.
class LessonsPage : public QWidget {
    Q_OBJECT

public:
    /// A teacher's own table is the draft's.
    explicit LessonsPage(const Draft& draft);

    void openFile(const Path& file);
    void setPresenting(bool presenting);

signals:
    void presentingChanged(bool presenting);
    void workbenchRequested(const cairn::Experiment& experiment);
    void stepPerformed();

private:
    struct Feed;

    QLayout* header();
    QLayout* footer();
    const Lesson& lesson() const;
    void startLesson(int index);
    void showStep(std::size_t step);
    void run();
    void advance();
    void retreat();
    void showFeed();
    void chooseData(bool own);
    void updateButtons();

    const Draft& m_draft;
    std::vector<Lesson> m_lessons = builtinLessons();
    std::shared_ptr<LessonRun> m_run;
    LessonSetup m_setup;
    std::size_t m_step = 0;
    bool m_hasOutcome = false;
    std::optional<Experiment> m_trained;
    std::shared_ptr<Feed> m_feed;

    QComboBox* m_chooser = nullptr;
    QSpinBox* m_seed = nullptr;
    QCheckBox* m_ownData = nullptr;
    QPushButton* m_present = nullptr;
    QPushButton* m_back = nullptr;
    QPushButton* m_runButton = nullptr;
    QPushButton* m_next = nullptr;
    QPushButton* m_workbench = nullptr;
    QWidget* m_header;
    QLabel* m_title;
    Banner* m_status;
    StepPanel* m_panel;
    LessonStage* m_stage;
    QTimer m_frames;
    Job m_job;
};

} // namespace cairn
