#pragma once

#include "core/run/training/launch.h"
#include "widgets/checkpoints/checkpoint_ref.h"
#include "widgets/train/training.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QProgressBar;
class QPushButton;

namespace cairn {

class Banner;
class EpochBar;
class RunChart;

/// One run, live or stored, and all that can be done with it.
class TrainPage : public QWidget {
    Q_OBJECT

public:
    explicit TrainPage(Training& training);

    /// Also rereads a run that another process is writing.
    void showRun(const Path& folder);
    /// Null before the first run.
    const RunView* run() const;
    void resume(const Path& folder, const ResumeOptions& options = {});
    /// 0 for full speed.
    void setPace(int epochsPerSecond);
    Banner& banner() const { return *m_banner; }
    /// For a menu: one for each of the buttons that steer a run.
    const QList<QAction*>& commands() const { return m_commands; }

signals:
    void trainRequested(bool step);
    void runLoaded(const cairn::RunView& run);
    void settingsRequested(const cairn::RunView& run);
    void compareRequested(const cairn::CheckpointRef& a, const cairn::CheckpointRef& b);
    void evaluateRequested(const cairn::CheckpointRef& checkpoint);

private:
    QLayout* controls();
    QLayout* runTools();
    void pauseOrProceed();
    void step();
    void saveEpoch(std::int64_t epoch, const Path& file, const Path& movedData = {});
    void branch(std::int64_t epoch, const std::vector<std::string>& overrides, const Path& movedData = {});
    void verify(const Path& movedData = {});
    void completeStoredRun();
    void refresh();
    void showProgress(const RunView& run);
    bool showsLiveRun() const { return !m_stored && !m_training.view().path.empty(); }

    Training& m_training;
    std::optional<RunView> m_stored;
    /// Does again, with the data at another place, whatever last needed it.
    std::function<void(const Path&)> m_retry;

    QList<QAction*> m_commands;
    QPushButton* m_train = nullptr;
    QPushButton* m_pause = nullptr;
    QPushButton* m_step = nullptr;
    QPushButton* m_stop = nullptr;
    QPushButton* m_resume = nullptr;
    QPushButton* m_rate = nullptr;
    QPushButton* m_compare = nullptr;
    QPushButton* m_verify = nullptr;
    QPushButton* m_reuse = nullptr;
    QComboBox* m_pace = nullptr;
    QComboBox* m_measure = nullptr;
    QLabel* m_title;
    QLabel* m_state;
    EpochBar* m_epochs;
    QProgressBar* m_progress;
    Banner* m_banner;
    RunChart* m_chart;
    Banner* m_caveats;
    Job m_reading;
    Job m_completing;
    Job m_replaying;
};

} // namespace cairn
