#include "core/analysis/prediction.h"

#include "core/analysis/evaluation.h"
#include "core/analysis/threshold.h"
#include "core/base/csv.h"
#include "core/base/lists.h"
#include "core/data/arrays/array_file.h"
#include "core/data/arrays/array_set.h"
#include "core/data/arrays/array_source.h"
#include "core/data/encoding.h"
#include "core/data/images/read_images.h"
#include "core/data/reading/read_table.h"
#include "core/data/unlike_inputs.h"
#include "core/run/storage/expendable.h"

#include <algorithm>
#include <charconv>

namespace cairn {
namespace {

/// The shortest text that reads back as the same float or double.
template <typename Number>
void appendNumber(std::string& text, Number value) {
    std::array<char, 64> digits{};
    const bool isPlain = std::abs(value) >= 1e-4 && std::abs(value) < 1e15;
    text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value,
                                             isPlain ? std::chars_format::fixed : std::chars_format::general)
                                   .ptr);
}

void noteFilledCells(const Part& input, const Preprocessing& preprocessing, std::vector<std::string>& notes) {
    std::vector<std::string> counts;
    for (const InputColumn& column : preprocessing.columns)
        if (const std::int64_t missing = inputColumnIn(input, column).missing; missing > 0 && !column.constant)
            counts.push_back(concat(formatCount(missing), " in ", inQuotes(column.name)));
    if (!counts.empty())
        notes.push_back(
            concat("Missing cells count as the fit rows' mean, or as no category: ", listed(counts, 6), '.'));
}

/// A tanh or a sigmoid would turn an infinite input into an ordinary answer, so both ends are checked.
void requireFinite(std::span<const float> values, std::int64_t row, const Predictions& predictions) {
    const std::vector<std::string>& unlike = predictions.caveats;
    if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
        throw Error("The network has no finite answer for ", nameOfRow(predictions.input, row), " of ",
                    predictions.input.name, ". ",
                    unlike.empty() ? "Check its numbers, and the weights." : joined(unlike, " "));
}

void answer(const LoadedModel& model, const Samples& samples, Predictions& predictions, const Progress& progress) {
    for (std::int64_t row = 0; predictions.input.table && row < samples.rows; ++row) {
        const std::span stored = samples.input().floats();
        const std::size_t width = stored.size() / samples.rows;
        requireFinite(stored.subspan(row * width, width), row, predictions);
    }
    const Loss& loss = model.objective.loss;
    const RowValues outputs = infer(model.objective, model.weights, samples, 0, progress).outputs;
    outputs.forEachRow([&](std::int64_t row, std::span<const float> values) {
        progress.check();
        requireFinite(values, row, predictions);
        double& said = predictions.values.emplace_back(predictionOf(model.preprocessing, loss, values));
        if (loss.classes == 0)
            return;
        const std::vector<float> probabilities = loss.probabilities(values);
        if (model.threshold)
            said = classesBy(*model.threshold, probabilities)[0];
        predictions.confidences.push_back(probabilities[static_cast<std::size_t>(said)]);
    });
    if (loss.classes > 0)
        predictions.probabilities = probabilitiesFrom(loss, outputs);
}

} // namespace

Part readInputFor(const LoadedModel& model, const Path& path, const std::vector<std::string>& overrides,
                  const Progress& progress) {
    const DataSpec spec = model.preprocessing.constrain(model.experiment.data);
    Experiment reading{.data = spec};
    TableOptions& table = reading.data.table;
    // How the user writes values carries over. The layout of the training file does not, except to that very file.
    if (std::error_code absent; !std::filesystem::equivalent(path, spec.source, absent)) {
        table.delimiter = table.encoding = table.sheet = "";
        table.skipRows.reset();
        if (table.header == true)
            table.header.reset();
        // What was set for the training file settles only what this one leaves open.
        if (table.like)
            table.decimal = table.dateOrder = "";
    }
    table.kinds.erase(spec.target);
    applyOverrides(reading, overrides);

    Part part{.name = path.filename().string()};
    const std::vector<InputArray>& arrays = model.preprocessing.arrays;
    if (hasArrayName(path))
        part.arrays =
            std::make_shared<const ArraySet>(readUnlabelledArrays(path, arrays.empty() ? "" : arrays[0].name));
    else if (holdsImages(path))
        part.images = std::make_shared<const ImageSet>(readUnlabelledImages(path, reading.data.image, progress));
    else
        part.table = std::make_shared<const Table>(readTable(path, table, progress));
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

Predictions predict(const LoadedModel& model, const Part& input, EmptyColumns empty, const Progress& progress) {
    if (model.diagnosis.isScalingLost)
        throw OptionError(concat("Cairn cannot tell how the table was prepared for ", model.name,
                                 ", so its answers would mean nothing. ", joined(model.diagnosis.warnings, " ")),
                          "Say how, with data.scale, or mean, std, target_mean and target_std. For the numbers as "
                          "they are, pass --set data.scale=none.");
    const Preprocessing& preprocessing = model.preprocessing;
    const Selection rows = allRows(input);
    Predictions predictions{.input = input,
                            .classes = preprocessing.classes,
                            .notes = input.table    ? input.table->notes
                                     : input.images ? input.images->notes
                                                    : input.arrays->notes};
    const Samples samples = encodeInputs(rows, preprocessing, predictions.notes);
    if (const std::vector<std::string> names = emptyColumns(rows, preprocessing);
        !names.empty() && empty == EmptyColumns::Refuse)
        throw EmptyColumn(concat(input.name, " has no value at all for ", listed(mapped(names, inQuotes)),
                                 ", which the network needs."),
                          "Pass --fill to put the fit rows' mean there, or no category.");
    noteFilledCells(input, preprocessing, predictions.notes);
    predictions.caveats = describeUnlike(rows, preprocessing);
    extend(predictions.caveats, model.diagnosis.cautions());
    answer(model, samples, predictions, progress);
    if (model.threshold)
        predictions.notes.push_back(describeThreshold(*model.threshold, predictions.classes));
    return predictions;
}

void writePredictions(const Predictions& predictions, const std::function<void(std::string_view)>& write) {
    const Part& input = predictions.input;
    const bool hasFiles = input.images && !input.images->names.empty();
    const bool hasGaps = input.table && !input.table->fileRows.empty();
    std::string text = hasFiles ? "file," : hasGaps ? "row," : "";
    std::vector<const Column*> identifiers;
    for (const Column& column : input.table ? std::span(input.table->columns) : std::span<const Column>()) {
        if (column.kind == ColumnKind::Identifier && column.name != "prediction" &&
            !column.name.starts_with("probability")) {
            identifiers.push_back(&column);
            text += csvText(column.name) + ',';
        }
    }
    const std::vector<std::string> classes = mapped(predictions.classes, csvText);
    text += classes.empty() ? "prediction" : "prediction,probability";
    for (const std::string& name : predictions.classes)
        text += ',' + csvText("probability_" + name);
    text += '\n';
    const auto addRow = [&](std::int64_t row, std::span<const float> probabilities) {
        if (hasFiles)
            text.append(csvText(input.images->names[row])).push_back(',');
        if (hasGaps)
            text.append(std::to_string(input.table->fileRows[row])).push_back(',');
        for (const Column* column : identifiers)
            text.append(csvText(cellText(*column, row))).push_back(',');
        if (classes.empty())
            appendNumber(text, predictions.values[row]);
        else
            appendNumber(text.append(classes[static_cast<std::size_t>(predictions.values[row])]).append(","),
                         predictions.confidences[row]);
        for (const float probability : probabilities)
            appendNumber(text.append(","), probability);
        text.push_back('\n');
        if (constexpr std::size_t pieceBytes = 1 << 18; text.size() >= pieceBytes) {
            write(text);
            text.clear();
        }
    };
    predictions.probabilities.forEachRow(addRow);
    for (std::int64_t row = 0; classes.empty() && row < input.rows(); ++row)
        addRow(row, {});
    write(text);
}

void savePredictions(const Path& out, const Predictions& predictions, const LoadedModel& model, const Path& input,
                     const Progress& progress) {
    if (hasCheckpointName(out) || out.extension() == ".toml" || lowercased(out.extension().string()) == ".xlsx" ||
        hasArrayName(out))
        throw Error("Predictions are CSV, so they cannot be saved as ", out.string(),
                    ". Choose a name that ends in .csv.");
    requireExpendable(out, {input, model.file}, model.experiment.data);
    replaceFile(out, [&](File& file) {
        writePredictions(predictions, [&](std::string_view piece) {
            progress.check();
            file.write(piece);
        });
    });
}

} // namespace cairn
