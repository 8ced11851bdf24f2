#pragma once

#include "core/data/selection.h"

namespace cairn {

/// The same stretch of every row of an array.
struct RowPiece {
    const std::byte* first = nullptr;
    std::size_t size = 0;
    /// From one row to the next.
    std::size_t stride = 0;
};

/// The rows that there are to split, with what the choice of a split needs to know of them.
struct LabelledRows {
    Selection selection;
    /// For each row: a number, or a class's index.
    std::vector<double> targets;
    /// 0 for regression.
    std::int64_t classes = 0;
    /// Null for images.
    const Column* target = nullptr;
    /// The columns that can be inputs, even if the user leaves them out: that should not change the split.
    std::vector<const Column*> inputs;
    /// The arrays that are no columns, each cut into a few pieces that stand in for columns.
    std::vector<RowPiece> pieces;

    std::size_t inputCount() const { return inputs.size() + pieces.size(); }
    std::int64_t count() const { return std::ssize(selection.rows); }
    /// How unlike the targets at two positions are: the squared difference, or 1 for different classes.
    double targetGap(std::int64_t first, std::int64_t second) const {
        const double gap = targets[first] - targets[second];
        return classes > 0 ? static_cast<double>(gap != 0) : gap * gap;
    }
    /// The mean of that over all pairs of rows.
    double usualTargetGap() const;
};

} // namespace cairn
