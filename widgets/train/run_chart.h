#pragma once

#include "widgets/train/run_view.h"

#include <QWidget>

namespace cairn {

class Card;
class Plot;

/// A run's curves with its best and latest epochs marked, over a card for each of the two.
class RunChart : public QWidget {
    Q_OBJECT

public:
    enum class Measure { Loss, Accuracy, Rate, Auc };

    RunChart();

    /// `picked` are epochs to rule off.
    void showRun(const RunView& run, Measure measure = Measure::Loss, const std::vector<std::int64_t>& picked = {});
    void clear();
    Plot* plot() const { return m_plot; }

private:
    void showCards(const RunView& run);
    /// An epoch's score in the user's own terms, beside a constant's.
    static QString plainScore(const RunView& run, std::int64_t epoch, double mae);

    Plot* m_plot;
    Card* m_best;
    Card* m_latest;
};

} // namespace cairn
