#pragma once

#include "core/analysis/scoring/assessment.h"

#include <QWidget>

class QLabel;

namespace cairn {

class Card;
class HeatMap;
class Plot;
class TableView;

/// One evaluation: its main scores beside the baselines', where it errs, and its worst examples.
class ScoresView : public QWidget {
    Q_OBJECT

public:
    ScoresView();

    void setAssessment(const std::shared_ptr<const Assessment>& assessment, std::shared_ptr<const Dataset> data);

private:
    void showCards(const Assessment& assessment);
    void showRegression();
    void showClasses();
    void showExamples(std::optional<std::pair<std::int64_t, std::int64_t>> cell);

    std::shared_ptr<const Evaluation> m_evaluation;
    std::shared_ptr<const Dataset> m_data;
    std::array<Card*, 3> m_cards;
    std::array<Plot*, 2> m_plots;
    HeatMap* m_confusion;
    TableView* m_classes;
    QLabel* m_examplesTitle;
    TableView* m_examples;
};

} // namespace cairn
