#include "core/analysis/prediction.h"

#include "core/analysis/evaluation.h"
#include "core/base/csv.h"
#include "core/data/encoding.h"
#include "core/data/images/read_images.h"
#include "core/data/reading/read_table.h"
#include "core/run/settings.h"

#include <charconv>

namespace cairn {
namespace {

/// The network computes in float32, so more digits than a float's would be noise.
void appendFloat(std::string& text, double value) {
    std::array<char, 64> digits{};
    const bool isPlain = std::abs(value) >= 1e-4 && std::abs(value) < 1e15;
    text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), static_cast<float>(value),
                                             isPlain ? std::chars_format::fixed : std::chars_format::general)
                                   .ptr);
}

} // namespace

std::string Predictions::text(std::int64_t row) const {
    return classes.empty() ? formatScore(values[row]) : classes[static_cast<std::size_t>(values[row])];
}

Part readInputFor(const Model& model, const Path& path, const std::vector<std::string>& overrides,
                  const Progress& progress) {
    const DataSpec spec = model.preprocessing.constrain(model.experiment.data);
    Part part{.name = path.filename().string()};
    if (holdsImages(path)) {
        part.images = std::make_shared<const ImageSet>(readUnlabelledImages(path, spec.image, progress));
        return part;
    }
    // How the user writes values carries over. The layout of the training file does not, except to that very file.
    TableOptions options{.decimal = spec.table.decimal,

                         .dateOrder = spec.table.dateOrder,
                         .missing = spec.table.missing,
                         .kinds = spec.table.kinds};
    if (std::error_code absent; std::filesystem::equivalent(path, spec.source, absent))
        options = spec.table;
    if (spec.table.header == false)
        options.header = false;
    options.kinds.erase(spec.target);

    Experiment reading{.data = {.table = options}};
    applyOverrides(reading, overrides);
    part.table = std::make_shared<const Table>(readTable(path, reading.data.table, progress));
    return part;
}

Part typedRow(const Preprocessing& preprocessing, const std::vector<Value>& cells) {
    Table table{.rows = 1};
    for (std::size_t i = 0; i < cells.size(); ++i) {
        Column& column =
            table.columns.emplace_back(Column{preprocessing.columns[i].name, preprocessing.columns[i].kind});
        if (column.kind != ColumnKind::Category) {
            column.numbers = {cells[i].isNone() ? notMeasured : cells[i].number()};
        } else {
            column.codes = {cells[i].isNone() ? -1 : 0};
            column.labels = {cells[i].isNone() ? "" : cells[i].text()};
        }
    }
    return {.name = "the form", .table = std::make_shared<const Table>(std::move(table))};
}

Predictions predict(const Model& model, const Part& input, const Progress& progress) {
    Predictions predictions{input, model.preprocessing.classes};
    if (input.table)
        predictions.notes = input.table->notes;
    const Samples samples = encodeInputs(allRows(input), model.preprocessing, predictions.notes);
    const Judgement judgement = judge(model.objective, model.weights, samples, 0, progress);
    predictions.values = predictionsOf(model, judgement);
    for (std::int64_t row = 0; row < samples.rows && !predictions.classes.empty(); ++row)
        predictions.probabilities.push_back(static_cast<float>(
            model.objective.loss.probability(judgement.row(row), std::lround(predictions.values[row]))));
    return predictions;
}

std::string formatPredictions(const Predictions& predictions) {
    const Part& input = predictions.input;
    const bool hasFiles = input.images && !input.images->names.empty();
    const bool hasGaps = input.table && !input.table->fileRows.empty();
    std::string text = hasFiles ? "file," : hasGaps ? "row," : "";
    std::vector<const Column*> identifiers;
    for (const Column& column : input.table ? std::span(input.table->columns) : std::span<const Column>()) {
        if (column.kind == ColumnKind::Identifier && column.name != "prediction" && column.name != "probability") {
            identifiers.push_back(&column);
            text += csvText(column.name) + ',';
        }
    }
    text += predictions.classes.empty() ? "prediction\n" : "prediction,probability\n";
    for (std::int64_t row = 0; row < input.rows(); ++row) {
        if (hasFiles)
            text.append(csvText(input.images->names[row])).push_back(',');
        if (hasGaps)
            text.append(std::to_string(input.table->fileRows[row])).push_back(',');
        for (const Column* column : identifiers)
            text.append(csvText(cellText(*column, row))).push_back(',');
        if (!predictions.classes.empty())
            text.append(csvText(predictions.text(row))).push_back(',');
        appendFloat(text, predictions.classes.empty() ? predictions.values[row] : predictions.probabilities[row]);
        text.push_back('\n');
    }
    return text;
}

void savePredictions(const Path& out, const Predictions& predictions, const Model& model, const Path& input) {
    if (hasCheckpointName(out) || out.extension() == ".toml" || lowercased(out.extension().string()) == ".xlsx")
        throw Error("Predictions are CSV, so they cannot be saved as ", out.string(),
                    ". Choose a name that ends in .csv.");
    requireExpendable(out, input);
    for (const auto member : dataPaths)
        if (std::error_code absent; std::filesystem::equivalent(out, model.experiment.data.*member, absent))
            throw Error(out.string(), " is the model's own data, which would be lost. Choose another name.");
    replaceFile(out, formatPredictions(predictions));
}

} // namespace cairn
