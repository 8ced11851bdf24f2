#pragma once

#include "core/analysis/model.h"

namespace cairn {

struct Predictions {
    Part input;
    /// Empty for regression.
    std::vector<std::string> classes;
    /// For each row: a number in the target's units, or a class's index.
    std::vector<double> values;
    /// Of each predicted class.
    std::vector<float> probabilities;
    std::vector<std::string> notes;

    std::string text(std::int64_t row) const;
};

/// Reads a table, an image or a folder of images the way that the model's own data was read, but for `overrides`.
Part readInputFor(const Model& model, const Path& path, const std::vector<std::string>& overrides = {},
                  const Progress& progress = {});
/// A table of one row, with a cell for each of the model's columns: a number, a date's days, a label, or None.
Part typedRow(const Preprocessing& preprocessing, const std::vector<Value>& cells);

Predictions predict(const Model& model, const Part& input, const Progress& progress = {});

/// The input's identifier columns or file names, then `prediction`, and `probability` for classes. Where rows inside
/// the table were skipped, `row` comes first, and numbers the rest as a spreadsheet would.
std::string formatPredictions(const Predictions& predictions);

/// It overwrites neither `input`, nor the model's data, nor a file that is named as a checkpoint or an experiment is.
void savePredictions(const Path& out, const Predictions& predictions, const Model& model, const Path& input);

} // namespace cairn
