#include "core/run/logs/measure_name.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>

namespace cairn {
namespace {

using Rows = MeasureName::Rows;

/// In order of precedence: "eval/test_loss" is of the test rows, "train/val_loss" of the validation rows, and
/// "train_eval_loss" of the fit rows.
constexpr std::array<std::pair<Rows, std::string_view>, 4> wordsForRows{
    {{Rows::Test, " test tests testing testset "},
     {Rows::Validation, " val valid validate validation valset dev "},
     {Rows::Fit, " train training trainset trn fit "},
     {Rows::Validation, " eval evaluation "}}};

/// In lower case. Whole words, since "value_loss" is not about validation, nor "latest" about a test.
std::vector<std::string> wordsIn(std::string_view name) {
    static const QRegularExpression gap("[^A-Za-z]+|(?<=[a-z])(?=[A-Z]|loss|acc|auc)");
    std::vector<std::string> words;
    for (const QString& word : QString::fromUtf8(name).split(gap, Qt::SkipEmptyParts))
        words.push_back(word.toLower().toStdString());
    return words;
}

bool isAmong(const std::string& word, std::string_view spaced) {
    return spaced.find(' ' + word + ' ') != std::string_view::npos;
}

} // namespace

MeasureName::MeasureName(std::string_view name) {
    static const QRegularExpression topOne(R"((top|prec)[-_@]?1(?!\d))", QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression topMany(R"((top|acc|accuracy)[-_@]?([2-9]|1\d|_k))",
                                            QRegularExpression::CaseInsensitiveOption);
    const QString text = QString::fromUtf8(name);
    const auto has = [words = wordsIn(name)](std::string_view spaced) {
        return std::ranges::any_of(words, [&](const std::string& word) { return isAmong(word, spaced); });
    };
    for (const auto& [said, words] : wordsForRows)
        if (rows == Rows::Unsaid && has(words))
            rows = said;
    isOfBatches = has(" step batch ");
    if (has(" std var scale weight balanced err error time ") || text.contains(topMany))
        return;
    if (has(" loss losses "))
        measure = Monitor::Loss;
    else if (has(" acc accs accuracy accuracies ") || text.contains(topOne))
        measure = Monitor::Accuracy;
    else if (has(" auc aucs auroc ") && !has(" pr "))
        measure = Monitor::Auc;
}

bool namesOnlyRows(std::string_view name) {
    const std::string word = QString::fromUtf8(name).toLower().toStdString();
    return std::ranges::any_of(wordsForRows, [&](const auto& entry) { return isAmong(word, entry.second); });
}

} // namespace cairn
