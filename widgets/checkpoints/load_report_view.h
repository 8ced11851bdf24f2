#pragma once

#include "core/analysis/loading/load_report.h"
#include "widgets/base/banner.h"

#include <QWidget>

class QLabel;
class QTabWidget;

namespace cairn {

class TableView;

/// The verdict on a load, over its evidence, and the file's keys beside the network's.
class LoadReportView : public QWidget {
    Q_OBJECT

public:
    LoadReportView();

    void setReport(const LoadReport& report);
    void setProblem(const QString& problem, Banner::Tone tone = Banner::Tone::Error);

signals:
    /// A row of the report's keys.
    void keyChosen(int row);

private:
    void showKeys(const MatchReport& keys);
    void showEvidence(const LoadReport& report);

    Banner* m_verdict;
    QTabWidget* m_tabs;
    TableView* m_parts;
    TableView* m_evidence;
    TableView* m_keys;
    QLabel* m_notes;
};

} // namespace cairn
