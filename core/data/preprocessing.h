#pragma once

#include "core/base/value.h"
#include "core/data/arrays/input_array.h"
#include "core/data/source.h"

namespace cairn {

/// How one column of a table becomes inputs.
struct InputColumn {
    std::string name;
    /// Number, Category or Date.
    ColumnKind kind = ColumnKind::Number;
    /// What a missing number or date counts as.
    double fill = 0;
    Scaling scaling;
    /// It never varied on the fit rows, so no weight has learnt what it means. It always counts as `fill`.
    bool constant = false;
    /// A category has one input for each level. A missing or unseen value sets none of them.
    std::vector<std::string> levels;
    /// This many of the last levels have no input.
    std::int64_t droppedLevels = 0;
    /// One for each level's input, or empty where those are 0 and 1.
    std::vector<Scaling> levelScalings;
    /// The category is one input instead: the position of its level, filled and scaled as a number is.
    bool coded = false;
    /// After itself, a date gives a sine and a cosine for each of these periods, in days.
    std::vector<double> periods;
    /// The least and the most of the fit rows. Format 1 does not record them, nor the next.
    std::optional<Bounds> seen;
    double missingShare = 0;

    bool isOneHot() const { return kind == ColumnKind::Category && !coded; }
    std::int64_t width() const;
    bool operator==(const InputColumn&) const = default;
};

/// The column of `part` that gives this input. Throws an Error if it has none, or one of another kind.
const Column& inputColumnIn(const Part& part, const InputColumn& input);

/// How light the fit images are, from 0 to 1: each as a whole, and along its edge.
struct ImageTones {
    Bounds whole;
    Bounds edge;

    bool operator==(const ImageTones&) const = default;
};

/// All that stands between a user's data and a network, as it was fitted on the fit rows.
struct Preprocessing {
    std::vector<InputColumn> columns;
    std::string target;
    Scaling targetScaling;
    /// Empty for regression.
    std::vector<std::string> classes;
    /// Of the training table. Empty if it was read as in format 1.
    std::optional<Spelling> spelling;

    /// Empty for tables and arrays.
    Shape imageShape;
    /// One for each channel, applied after dividing by 255.
    std::vector<Scaling> channels;
    std::optional<ImageTones> tones;

    /// Empty for tables and images.
    std::vector<InputArray> arrays;

    DataKind kind() const;
    /// Tables and images give one, "x". So does a single array.
    std::vector<FieldType> inputs() const;
    /// Of a row of the first input.
    Shape inputShape() const;
    /// `spec`, with the settings that read new data the way that this data was read.
    DataSpec constrain(DataSpec spec) const;
    bool operator==(const Preprocessing&) const = default;
};

/// Without the class names, which a checkpoint keeps beside it.
Value toValue(const Preprocessing& preprocessing);
Preprocessing preprocessingFrom(const Value& stored, std::vector<std::string> classes);

} // namespace cairn
