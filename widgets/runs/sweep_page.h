#pragma once

#include "core/run/sweep/leaderboard.h"
#include "widgets/base/job.h"

#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;

namespace cairn {

class Banner;
class Plot;
class TableView;

/// A sweep's leaderboard and its scores against each setting. It also trains the sweep's queue.
class SweepPage : public QWidget {
    Q_OBJECT

public:
    SweepPage();

    void showSweep(const Path& folder);
    /// Trains what is left of the sweep that is on show.
    void train();
    /// The best run of the selected row; empty if it has none.
    Path chosenRun() const;

signals:
    void runRequested(const cairn::Path& run);

private:
    void reread();
    void findTies();
    void showBoard();
    void showScores();

    Path m_folder;
    Leaderboard m_board;
    QLabel* m_title;
    QLabel* m_summary;
    QPushButton* m_proceed;
    QPushButton* m_open;
    Banner* m_status;
    Banner* m_failures;
    QLabel* m_verdict;
    TableView* m_table;
    QComboBox* m_setting;
    Plot* m_plot;
    QTimer m_timer;
    Job m_reading;
    Job m_ties;
    Job m_queue;
};

} // namespace cairn
