#pragma once

#include "widgets/checkpoints/checkpoint_ref.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace cairn {

struct RunView;

/// The one or two epochs that have been picked on a curve, and what can be done with the later. Hidden without any.
class EpochBar : public QWidget {
    Q_OBJECT

public:
    /// `run` gives the run that is on show, or null.
    explicit EpochBar(std::function<const RunView*()> run);

    const std::vector<std::int64_t>& picked() const { return m_picked; }
    void pick(double x);
    void forget();

signals:
    void changed();
    void saveRequested(std::int64_t epoch, const cairn::Path& file);
    void branchRequested(std::int64_t epoch, const std::vector<std::string>& overrides);
    void compareRequested(const cairn::CheckpointRef& a, const cairn::CheckpointRef& b);
    void evaluateRequested(const cairn::CheckpointRef& checkpoint);

private:
    std::function<const RunView*()> m_run;
    std::vector<std::int64_t> m_picked;
    QLabel* m_text;
    QPushButton* m_compare;
};

} // namespace cairn
