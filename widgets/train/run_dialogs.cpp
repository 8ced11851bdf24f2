#include "widgets/train/run_dialogs.h"

#include "core/base/lists.h"
#include "core/train/optimizer_settings.h"
#include "widgets/base/question.h"
#include "widgets/base/strings.h"
#include "widgets/train/run_view.h"

#include <QLineEdit>

namespace cairn {
namespace {

std::string assignment(std::string_view key, const QLineEdit* line) {
    return concat(key, '=', line->text().trimmed().toStdString());
}

} // namespace

void askHowFar(QWidget* parent, const RunView& run, const std::function<void(const ResumeOptions&)>& take) {
    auto* question =
        new Question(parent, Question::tr("Train further"),
                     Question::tr("The run is at epoch %1, and goes on exactly as if it had never stopped.")
                         .arg(countText(run.epoch)),
                     Question::tr("Resume"));
    const QLineEdit* epochs =
        question->addLine(Question::tr("Up to epoch"), QString::number(std::max(run.experiment.epochs, 2 * run.epoch)));
    const bool keepsPatience = run.experiment.patience && run.state != RunSummary::State::EarlyStopped;
    const QLineEdit* patience = question->addLine(Question::tr("Patience"),
                                                  keepsPatience ? QString::number(*run.experiment.patience) : QString(),
                                                  Question::tr("never stop early"));
    question->ask([=] {
        const ResumeOptions options{{assignment("train.epochs", epochs), assignment("train.patience", patience)}};
        Experiment checked;
        applyOverrides(checked, options.overrides);
        take(options);
    });
}

void askForBranch(QWidget* parent, const RunView& run, std::int64_t epoch,
                  const std::function<void(const std::vector<std::string>&)>& take) {
    const Experiment& before = run.experiment;
    auto* question = new Question(parent, Question::tr("Branch"),
                                  Question::tr("A new run that shares this one's history up to epoch %1, and goes on "
                                               "with these settings. This run stays as it is.")
                                      .arg(countText(epoch)),
                                  Question::tr("Branch"));
    const std::vector<std::pair<std::string, const QLineEdit*>> lines{
        {"train.optimizer", question->addLine(Question::tr("Optimizer"), qs(before.recipe.optimizer))},
        {"train.scheduler",
         question->addLine(Question::tr("Scheduler"), qs(before.recipe.scheduler), Question::tr("none"))},
        {"train.batch_size",
         question->addLine(Question::tr("Batch size"), qs(settingText(before, "train.batch_size")))},
        {"train.epochs", question->addLine(Question::tr("Up to epoch"),
                                           QString::number(before.epochs > epoch ? before.epochs : 2 * epoch))},
        {"train.patience", question->addLine(Question::tr("Patience"), qs(settingText(before, "train.patience")),
                                             Question::tr("never stop early"))}};
    question->ask([=] {
        const auto overrides = mapped(lines, [](const auto& line) { return assignment(line.first, line.second); });
        Experiment after = before;
        applyOverrides(after, overrides);
        OptimizerSettings(after.recipe.optimizer).learningRate();
        take(overrides);
    });
}

void askForRate(QWidget* parent, double rate, const std::function<void(double)>& take) {
    auto* question =
        new Question(parent, Question::tr("Change the learning rate"),
                     Question::tr("From the next epoch on. The run records the change, so that it replays exactly."),
                     Question::tr("Change"));
    const QLineEdit* line = question->addLine(Question::tr("Learning rate"), QString::number(rate));
    question->ask([=] { take(OptimizerSettings(concat("SGD(lr=", line->text().toStdString(), ')')).learningRate()); });
}

} // namespace cairn
