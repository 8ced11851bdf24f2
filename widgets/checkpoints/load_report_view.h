#pragma once

#include "core/analysis/load_report.h"

#include <QWidget>

class QLabel;

namespace cairn {

class Banner;
class TableView;

/// The verdict on a load, over the file's keys beside the network's.
class LoadReportView : public QWidget {
    Q_OBJECT

public:
    LoadReportView();

    void setReport(const LoadReport& report);
    void setProblem(const QString& problem);

private:
    Banner* m_verdict;
    TableView* m_keys;
    QLabel* m_notes;
};

} // namespace cairn
