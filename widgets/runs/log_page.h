#pragma once

#include "core/run/logs/foreign_log.h"
#include "widgets/base/job.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QListWidget;

namespace cairn {

class Banner;
class CurveBoard;

/// Follows a folder that a Python script is writing.
class LogPage : public QWidget {
    Q_OBJECT

public:
    LogPage();

    void follow(const Path& folder);

signals:
    void inspectRequested(const cairn::Path& file);
    void compareRequested(const cairn::Path& a, const cairn::Path& b);

private:
    struct Reading;

    void poll();
    void take(const Reading& reading);
    void showCurves();
    Path selectedFile(int index) const;

    Path m_folder;
    std::shared_ptr<ForeignLog> m_log;
    std::shared_ptr<const Reading> m_reading;
    QLabel* m_title;
    QLabel* m_best;
    Banner* m_status;
    CurveBoard* m_board;
    QListWidget* m_tags;
    QListWidget* m_checkpoints;
    QTimer m_timer;
    Job m_job;
};

} // namespace cairn
