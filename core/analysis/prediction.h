#pragma once

#include "core/analysis/loading/loaded_model.h"

namespace cairn {

struct Predictions {
    Part input;
    /// Empty for regression.
    std::vector<std::string> classes;
    /// For each row: a number in the target's units, or a class's index.
    std::vector<double> values;
    /// For each row, one for each class.
    RowValues probabilities;
    /// For each row, that of the class that was predicted.
    std::vector<float> confidences;
    std::vector<std::string> notes;
    /// How the input is unlike what the network was fitted on.
    std::vector<std::string> caveats;
};

/// The input has a column with no value at all, which is likelier a slip than a wish.
class EmptyColumn : public OptionError {
public:
    using OptionError::OptionError;
};

/// Reads a table, arrays, an image or a folder of images as the model's own data was read, but for `overrides`.
Part readInputFor(const LoadedModel& model, const Path& path, const std::vector<std::string>& overrides = {},
                  const Progress& progress = {});
/// A table of one row, with a cell for each of the model's columns: a number, a date's days, a label, or None.
Part typedRow(const Preprocessing& preprocessing, const std::vector<Value>& cells);

enum class EmptyColumns { Refuse, Fill };

/// Throws an Error that names the row if an answer is not finite.
Predictions predict(const LoadedModel& model, const Part& input, EmptyColumns empty, const Progress& progress = {});

/// The input's identifier columns or file names, then `prediction`; for classes its `probability`, and
/// `probability_CLASS` for each. Where rows inside the table were skipped, `row` comes first, and numbers the rest as a
/// spreadsheet would. The text goes to `write` piece by piece, since it can be far larger than the input.
void writePredictions(const Predictions& predictions, const std::function<void(std::string_view)>& write);

/// It overwrites neither `input`, nor the model or its data, nor a file that is named as a checkpoint or an experiment
/// is.
void savePredictions(const Path& out, const Predictions& predictions, const LoadedModel& model, const Path& input,
                     const Progress& progress = {});

} // namespace cairn
