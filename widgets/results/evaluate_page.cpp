#include "widgets/results/evaluate_page.h"

#include "core/analysis/threshold.h"
#include "core/checkpoint/convert.h"
#include "core/export/python_export.h"
#include "core/run/run_data.h"
#include "core/run/storage/expendable.h"
#include "widgets/base/banner.h"
#include "widgets/base/file_dialogs.h"
#include "widgets/base/layouts.h"
#include "widgets/base/question.h"
#include "widgets/base/strings.h"
#include "widgets/checkpoints/checkpoint_picker.h"
#include "widgets/results/baselines_view.h"
#include "widgets/results/curves_view.h"
#include "widgets/results/predict_view.h"
#include "widgets/results/scores_view.h"

#include <QComboBox>
#include <QMenu>
#include <QTabWidget>

namespace cairn {
namespace {

constexpr std::array splits{Split::Validation, Split::Fit, Split::Test};

} // namespace

EvaluatePage::EvaluatePage(const std::function<Path()>& currentRun)
    : m_picker(new CheckpointPicker(tr("Checkpoint"), currentRun)),
      m_split(choice(tr("Rows to score"), {tr("Validation rows"), tr("Fit rows"), tr("Test rows (sealed)…")}, this,
                     [this](int index) { chooseSplit(index); })),
      m_export(new QPushButton(tr("Export"))),
      m_status(new Banner),
      m_verdict(named(heading({}, 1.1), tr("Verdict"))),
      m_method(caption()),
      m_caveats(new Banner(false)),
      m_empty(hint(tr("Train or select a run, or choose a checkpoint above."))),
      m_tabs(new QTabWidget),
      m_scores(new ScoresView),
      m_curves(new CurvesView),
      m_baselines(new BaselinesView),
      m_predict(new PredictView) {
    m_export->setMenu(new QMenu(m_export));
    m_export->menu()->addAction(tr("Weights, as .pt or safetensors…"), this, [this] {
        askWhereToSaveWeights(this, "weights", [this](const Path& file) { exportWeights(file); });
    });
    m_exportScripts = m_export->menu()->addAction(tr("Python scripts, in a new folder…"), this, [this] {
        askWhereToSave(this, "python", {}, [this](const Path& folder) { exportScripts(folder); });
    });
    m_tabs->addTab(m_scores, tr("Scores"));
    m_tabs->addTab(m_curves, tr("Curves"));
    m_tabs->addTab(m_baselines, tr("Baselines"));
    m_tabs->addTab(m_predict, tr("Predict"));
    m_tabs->hide();
    m_verdict->setWordWrap(true);
    m_method->setWordWrap(true);
    m_split->setEnabled(false);
    m_export->setEnabled(false);
    setLayout(column({row({m_picker, m_split, Spring(), m_export}),
                      m_status,
                      m_verdict,
                      m_method,
                      m_caveats,
                      {m_empty, 1},
                      {m_tabs, 1}},
                     12));
    m_status->watch(m_job, [this](const QString& path) { evaluate(m_picker->checkpoint(), path.toStdString()); });
    m_status->watch(m_deciding);
    connect(m_curves, &CurvesView::thresholdChosen, this, &EvaluatePage::takeThreshold);
    connect(m_picker, &CheckpointPicker::picked, this, [this] { evaluate(m_picker->checkpoint()); });
}

void EvaluatePage::evaluate(const CheckpointRef& checkpoint, const Path& movedData) {
    m_picker->setCheckpoint(checkpoint);
    m_exportScripts->setEnabled(true);
    load([=, opener = m_opener](const Progress& progress) -> std::optional<LoadedModel> {
        if (!checkpoint.epoch && !isRunCheckpoint(openCheckpoint(checkpoint.path)))
            return std::nullopt;
        try {
            return opener->model(checkpoint, {.movedData = movedData}, progress);
        } catch (const DataNotFound& absent) {
            // It can still predict.
            LoadedModel model = modelOf(opener->checkout(checkpoint, {}, progress), checkpoint.name());
            model.notes = {absent.what()};
            model.file = checkpoint.path;
            return model;
        }
    });
}

void EvaluatePage::evaluate(const WeightFile& file, const ModelOptions& options) {
    m_picker->setCheckpoint({file.checkpoint.path});
    m_exportScripts->setEnabled(false);
    load([=](const Progress& progress) { return loadModel(file, options, progress); });
}

void EvaluatePage::load(const std::function<std::optional<LoadedModel>(const Progress&)>& open) {
    m_deciding.cancel();
    m_tabs->hide();
    m_verdict->clear();
    m_method->clear();
    m_caveats->caution({});
    m_empty->clear();
    m_empty->show();
    m_split->setEnabled(false);
    m_export->setEnabled(false);
    m_job.start(tr("Opening the checkpoint…"), open, [this](std::optional<LoadedModel> model) {
        if (!model)
            return emit loadRequested(m_picker->checkpoint().path);
        m_model = std::make_shared<const LoadedModel>(std::move(*model));
        m_predict->setModel(m_model);
        m_export->setEnabled(true);
        m_split->setEnabled(m_model->data != nullptr);
        for (QWidget* scored : std::initializer_list<QWidget*>{m_scores, m_curves, m_baselines})
            m_tabs->setTabEnabled(m_tabs->indexOf(scored), m_model->data != nullptr);
        m_tabs->setTabVisible(m_tabs->indexOf(m_curves), !m_model->preprocessing.classes.empty());
        if (!m_model->data) {
            m_empty->hide();
            m_tabs->show();
        }
        score(Split::Validation);
    });
}

void EvaluatePage::chooseSplit(int index) {
    if (splits[index] != Split::Test)
        return score(splits[index]);
    auto* question = new Question(this, tr("Unseal the test rows"),
                                  tr("The test rows give an honest score only while they have no say in any choice. "
                                     "Look at them once, when you have settled on a model. The run records each look."),
                                  tr("Score the test rows"));
    connect(question, &QDialog::rejected, this, [this] { score(Split::Validation); });
    question->ask([this] { score(Split::Test); });
}

void EvaluatePage::score(Split split) {
    m_deciding.cancel();
    m_split->setCurrentIndex(static_cast<int>(std::ranges::find(splits, split) - splits.begin()));
    m_job.start(
        tr("Scoring…"),
        [split, model = m_model](const Progress& progress) {
            if (!model->data)
                throw DataNotFound(model->notes.at(0));
            return std::make_shared<const Assessment>(*model, split, progress);
        },
        [this](const std::shared_ptr<const Assessment>& assessment) {
            std::vector<std::string> notes = m_model->notes;
            const std::int64_t looks = assessment->evaluation().testLooks;
            if (looks > 0)
                notes.push_back(describeTestLooks(looks));
            m_status->say(looks == 1 ? Banner::Tone::Note : Banner::Tone::Warning, linesText(notes));
            showAssessment(assessment);
        });
}

void EvaluatePage::showAssessment(std::shared_ptr<const Assessment> assessment) {
    m_assessment = std::move(assessment);
    const Evaluation& found = m_assessment->evaluation();
    const std::string threshold =
        found.threshold ? describeThreshold(*found.threshold, m_model->preprocessing.classes) : "";
    m_verdict->setText(qs(m_assessment->verdict()));
    m_method->setText(qs(concat(threshold, ' ', m_assessment->method(), ' ', m_assessment->optimism())).simplified());
    m_caveats->caution(m_assessment->caveats());
    m_scores->setAssessment(m_assessment, m_model->data);
    m_baselines->setAssessment(*m_assessment);
    if (!found.classes.empty())
        m_curves->setAssessment(m_assessment);
    m_empty->hide();
    m_tabs->show();
}

void EvaluatePage::takeThreshold(const std::optional<Threshold>& threshold) {
    LoadedModel decided = *m_model;
    decided.threshold = threshold;
    m_predict->setModel(m_model = std::make_shared<const LoadedModel>(std::move(decided)));
    m_deciding.start(
        {},
        [assessment = m_assessment, model = m_model, checkpoint = m_picker->checkpoint()](const Progress&) {
            QString obstacle;
            try {
                if (checkpoint.epoch)
                    obstacle = tr("Save this epoch as a file to keep one with it.");
                else
                    storeThreshold(checkpoint.path, model->weights, model->threshold);
            } catch (const Error& error) {
                obstacle = error.what();
            }
            return std::pair(std::make_shared<const Assessment>(assessment->at(model->threshold)), obstacle);
        },
        [this](const std::pair<std::shared_ptr<const Assessment>, QString>& outcome) {
            const QString& obstacle = outcome.second;
            m_status->say(Banner::Tone::Warning, obstacle.isEmpty()
                                                     ? obstacle
                                                     : tr("The threshold holds only on this page. %1").arg(obstacle));
            showAssessment(outcome.first);
        });
}

void EvaluatePage::exportWeights(const Path& file) {
    m_job.start(
        tr("Saving…"),
        [file, model = m_model, source = m_picker->checkpoint().path](const Progress&) {
            requireExpendable(file, {source}, model->experiment.data);
            saveWeights(file, model->weights);
            return tr("Saved the weights as %1.").arg(qs(file));
        },
        m_status->announcer());
}

void EvaluatePage::exportScripts(const Path& folder) {
    m_job.start(
        tr("Exporting…"),
        [folder, opener = m_opener, checkpoint = m_picker->checkpoint()](const Progress& progress) {
            const Exported exported = exportToPython(opener->checkout(checkpoint, {}, progress), folder, {}, progress);
            return tr("Wrote %1 in %2. %3").arg(qs(listed(exported.files)), qs(folder), linesText(exported.notes));
        },
        m_status->announcer());
}

} // namespace cairn
