#pragma once

#include "core/data/arrays/array_set.h"
#include "core/data/arrays/input_array.h"
#include "core/data/source.h"

namespace cairn {

/// Reads the rows of one input in the order that the network takes their values, but unscaled.
class ArrayRows {
public:
    /// Throws an Error if the part has no such array, or one of another shape. With `isOnlyInput`, an array with no
    /// name of its own will do. The first two arguments must outlive this.
    ArrayRows(const Part& part, const InputArray& input, bool isOnlyInput = false);

    /// Lasts until the next call. Throws an Error that names the row if it has a value that the input cannot take.
    std::span<const double> read(std::int64_t row);

    /// "x[12] of rows.npz"
    std::string nameOf(std::int64_t row) const;

private:
    void require(std::int64_t row, const auto& isSound, std::string_view fault) const;

    const Part& m_part;
    const InputArray& m_input;
    const StoredArray& m_stored;
    Array m_view;
    std::vector<double> m_values;
};

} // namespace cairn
