#pragma once

#include <QWidget>

class QLabel;

namespace cairn {

class Assessment;
class TableView;

/// Every score with its interval, beside those of the baselines.
class BaselinesView : public QWidget {
    Q_OBJECT

public:
    BaselinesView();

    void setAssessment(const Assessment& assessment);

private:
    TableView* m_table;
    QLabel* m_key;
};

} // namespace cairn
