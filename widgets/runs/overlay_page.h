#pragma once

#include "widgets/base/job.h"
#include "widgets/train/run_view.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;

namespace cairn {

class Banner;
class CurveBoard;
class TableView;

/// Several runs on one plot, over the settings in which they differ.
class OverlayPage : public QWidget {
    Q_OBJECT

public:
    OverlayPage();

    /// Rereads only those that have moved on.
    void showRuns(const std::vector<RunSummary>& runs);

private:
    struct Loaded {
        RunSummary summary;
        RunCurves curves;
        std::shared_ptr<const std::vector<double>> seconds;
        QColor colour;
    };

    static Loaded load(const RunSummary& run);
    void showCurves();
    void showSettings();

    std::vector<Loaded> m_runs;
    QLabel* m_title;
    Banner* m_status;
    QComboBox* m_measure;
    QCheckBox* m_fit;
    CurveBoard* m_board;
    TableView* m_settings;
    Job m_reading;
};

} // namespace cairn
