#include "widgets/runs/sweep_dialog.h"

#include "core/base/error.h"
#include "core/experiment/settings.h"
#include "core/run/storage/run_folder.h"
#include "core/run/sweep/sweep.h"
#include "widgets/base/layouts.h"
#include "widgets/base/question.h"
#include "widgets/base/strings.h"

#include <QComboBox>
#include <QLineEdit>
#include <QRegularExpression>
#include <QSpinBox>

namespace cairn {

void askForSweep(QWidget* parent, const Experiment& base, const Path& workspace,
                 const std::function<void(const Path&)>& take) {
    auto* question = new Question(
        parent, Question::tr("New sweep"),
        Question::tr("Trains the experiment once for every combination of these values, and every seed. Separate "
                     "values with semicolons. "
                     "With random draws, a value may hold uniform(a, b), loguniform(a, b) or randint(a, b)."),
        Question::tr("Start"));
    question->setMinimumWidth(760);
    std::vector<std::pair<const QComboBox*, const QLineEdit*>> axes;
    const std::vector<std::pair<QString, QString>> starts{
        {"train.optimizer", "Adam(lr=1e-2); Adam(lr=1e-3); Adam(lr=1e-4)"}, {"train.batch_size", {}}, {"network", {}}};
    for (const auto& [key, values] : starts) {
        auto* keys = named(new QComboBox, Question::tr("Setting %1").arg(axes.size() + 1));
        for (const Setting& setting : settings())
            keys->addItem(qs(setting.key));
        keys->setCurrentText(key);
        auto* line = named(new QLineEdit(values), Question::tr("Values %1").arg(axes.size() + 1));
        line->setPlaceholderText(Question::tr("not varied"));
        question->addField(Question::tr("Vary"), holding(row({keys, {line, 1}})));
        axes.emplace_back(keys, line);
    }
    auto* seeds = new QSpinBox;
    seeds->setRange(1, 1000);
    seeds->setValue(3);
    question->addField(Question::tr("Seeds"), seeds);
    auto* draws = new QSpinBox;
    draws->setRange(0, 10'000);
    draws->setSpecialValueText(Question::tr("none: the whole grid"));
    question->addField(Question::tr("Random draws"), draws);
    question->ask([=] {
        SweepDesign design{.seeds = seeds->value(),
                           .draws = draws->value() > 0 ? std::optional<std::int64_t>(draws->value()) : std::nullopt};
        for (const auto& [key, line] : axes) {
            if (line->text().contains(QRegularExpression(R"(^\s*\w+\s*,\s*\d)")))
                throw Error(Question::tr("Separate the values with semicolons, as in 32; 64.").toStdString());
            for (const QString& value : line->text().split(';'))
                if (!value.trimmed().isEmpty())
                    design.variations.push_back((key->currentText() + '=' + value.trimmed()).toStdString());
        }
        take(Sweep::create(base, design, unusedPath(workspace, "sweep")).folder());
    });
}

} // namespace cairn
