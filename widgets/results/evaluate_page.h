#pragma once

#include "widgets/base/job.h"
#include "widgets/checkpoints/checkpoint_ref.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;
class QTabWidget;

namespace cairn {

class Banner;
class Assessment;
class BaselinesView;
class CheckpointPicker;
class CurvesView;
class PredictView;
class ScoresView;

/// Scores one model, predicts with it, and takes it to Python.
class EvaluatePage : public QWidget {
    Q_OBJECT

public:
    explicit EvaluatePage(const std::function<Path()>& currentRun);

    void evaluate(const CheckpointRef& checkpoint, const Path& movedData = {});
    /// Weights that the load dialog has fitted to a network.
    void evaluate(const WeightFile& file, const ModelOptions& options);

signals:
    /// The file does not record its network.
    void loadRequested(const cairn::Path& file);

private:
    void load(const std::function<std::optional<LoadedModel>(const Progress&)>& open);
    void chooseSplit(int index);
    void score(Split split);
    void showAssessment(std::shared_ptr<const Assessment> assessment);
    void takeThreshold(const std::optional<Threshold>& threshold);
    void exportWeights(const Path& file);
    void exportScripts(const Path& folder);

    std::shared_ptr<CheckpointOpener> m_opener = std::make_shared<CheckpointOpener>();
    std::shared_ptr<const LoadedModel> m_model;
    std::shared_ptr<const Assessment> m_assessment;
    CheckpointPicker* m_picker;
    QComboBox* m_split;
    QPushButton* m_export;
    QAction* m_exportScripts;
    Banner* m_status;
    QLabel* m_verdict;
    QLabel* m_method;
    Banner* m_caveats;
    QLabel* m_empty;
    QTabWidget* m_tabs;
    ScoresView* m_scores;
    CurvesView* m_curves;
    BaselinesView* m_baselines;
    PredictView* m_predict;
    Job m_job;
    Job m_deciding;
};

} // namespace cairn
