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

/// Reads a table, an image or a folder of images the way that the model's own data was read.
Part readInputFor(const Model& model, const Path& path, const Progress& progress = {});
/// A table of one row, with a cell for each of the model's columns: a number, a date's days, a label, or None.
Part typedRow(const Preprocessing& preprocessing, const std::vector<Value>& cells);

Predictions predict(const Model& model, const Part& input, const Progress& progress = {});

/// The input's identifier columns or file names, then `prediction`, and `probability` for classes.
std::string formatPredictions(const Predictions& predictions);

} // namespace cairn
