#pragma once

#include "core/analysis/scoring/assessment.h"
#include "core/analysis/scoring/class_curves.h"
#include "widgets/base/job.h"

#include <QWidget>

class QComboBox;
class QDoubleSpinBox;
class QLabel;

namespace cairn {

class Plot;

/// One class against the rest: its ROC and precision-recall curves and its calibration. With two classes, also the
/// threshold, which the user drags.
class CurvesView : public QWidget {
    Q_OBJECT

public:
    CurvesView();

    void setAssessment(std::shared_ptr<const Assessment> assessment);

signals:
    /// Empty for the likelier class.
    void thresholdChosen(const std::optional<cairn::Threshold>& threshold);

private:
    void trace();
    void showCurves();
    void dragTo(double probability);
    void choose();

    std::shared_ptr<const Assessment> m_assessment;
    ClassCurves m_curves;
    QComboBox* m_class;
    QDoubleSpinBox* m_threshold;
    QWidget* m_controls;
    QLabel* m_outcome;
    Plot* m_tradeOff;
    Plot* m_roc;
    Plot* m_precision;
    Plot* m_calibration;
    Job m_tracing;
};

} // namespace cairn
