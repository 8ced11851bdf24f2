#pragma once

#include "core/data/dataset.h"

namespace cairn {

/// How wrong some answers are, row by row, for telling which of two readings fits the same rows better.
/// For numbers it is the absolute error. For classes it is the Brier score, half as it is and half at the confidence
/// that suits the answers best: a wrong scaling makes a network bolder or more timid, and may win by that alone.
struct RowErrors {
    std::vector<double> errors;
    double mean = 0;
    /// A number, or the likeliest class.
    std::vector<double> answers;
    /// The probability of that class.
    std::vector<double> confidences;
    /// What people are shown: the accuracy, or the mean absolute error.
    double score = 0;
};

/// Some labelled rows, which answers are measured against.
class Yardstick {
public:
    /// `actual` are numbers in the target's units, or positions among the classes of `data`.
    Yardstick(const Dataset& data, std::vector<double> actual);

    const std::vector<double>& actual() const { return m_actual; }
    RowErrors ofNumbers(std::vector<double> answers) const;
    /// `outputs` has the output that stands for each of the data's classes.
    RowErrors ofProbabilities(std::span<const float> probabilities, std::span<const std::int64_t> outputs) const;
    /// Of the fit rows' median, or of their shares of the classes.
    const RowErrors& constant() const { return m_constant; }
    /// The share of the constant's error that is gone.
    double skillOf(const RowErrors& errors) const { return 1 - errors.mean / m_constant.mean; }

    /// Whether `first` is better by `sureness` standard errors, and by more than the share `margin` of what is at
    /// stake.
    bool isBetter(const RowErrors& first, const RowErrors& second, double margin, double sureness = 3) const;
    /// Whether more rows might yet show that.
    bool mayBeBetter(const RowErrors& first, const RowErrors& second, double margin) const;
    bool beatsConstant(const RowErrors& errors) const { return isBetter(errors, m_constant, 0); }
    /// Whether it hardly matters which of the two is taken.
    bool agree(const RowErrors& first, const RowErrors& second) const;

private:
    double gainNeeded(const RowErrors& first, const RowErrors& second, double margin) const;

    std::vector<double> m_actual;
    /// Of each class among the fit rows. Empty for numbers.
    std::vector<float> m_shares;
    /// Of a row of each class, so that a rare class counts as much as a common one, unless it has only a few rows.
    std::vector<float> m_weights;
    RowErrors m_constant;
};

/// The first `most` of the rows in a shuffled order, since files often lie sorted by class.
Selection someRows(const Selection& rows, double most);

} // namespace cairn
