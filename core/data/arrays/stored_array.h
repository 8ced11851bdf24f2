#pragma once

#include "core/base/array.h"

namespace cairn {

/// One array of a NumPy file, whatever it holds.
struct StoredArray {
    std::string name;
    /// For people: "float32", "text", "objects".
    std::string type;
    Shape shape;
    /// Contiguous, aligned and in memory. Empty unless it holds numbers or bools.
    std::optional<Array> numbers;
    /// The elements of an array of strings that has at most one axis longer than 1.
    std::vector<std::string> texts;
    /// Why there are no `numbers`, and what to do, to follow the array's name: "holds text, …".
    std::string refusal;

    /// For an array that has rows.
    Shape rowShape() const { return {shape.begin() + 1, shape.end()}; }
};

} // namespace cairn
