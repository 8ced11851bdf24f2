#pragma once

#include "core/data/arrays/stored_array.h"
#include "core/data/table.h"

namespace cairn {

/// The arrays of a file, or those of its training, validation or test rows.
struct ArraySet {
    std::int64_t rows = 0;
    /// All of them, even those of another length. A name has no word for its part: "X_train" is "x".
    std::vector<StoredArray> arrays;
    /// Those that give a number, a string or a one-hot class for each row, and so can be a target or tell subjects
    /// apart.
    Table columns;
    /// The one that is named as a target is, or empty.
    std::string likelyTarget;
    /// Whole sentences about arrays to predict. Those about a source are in Source.
    std::vector<std::string> notes;

    bool hasRows(const StoredArray& array) const { return !array.shape.empty() && array.shape[0] == rows; }
    /// By findNameLoosely(); null if there is none.
    const StoredArray* find(std::string_view name) const;
};

/// The number of rows is that of the array named `leader`, or else of the one that is likeliest to tell.
ArraySet makeArraySet(std::vector<StoredArray> arrays, std::string_view leader = {});

/// These throw an Error that names the cause. `file` is for the message, and `setting` is what asked for the array.
const StoredArray& requireArray(const ArraySet& set, std::string_view file, std::string_view name,
                                std::string_view setting);
const Column& requireArrayColumn(const ArraySet& set, std::string_view file, std::string_view name,
                                 std::string_view setting);

/// "'x' (float32 [100, 8])"
std::string describeArray(const StoredArray& array);

/// A few of the numbers of each row, as columns, from every array but `target`.
std::vector<Column> sampleOfColumns(const ArraySet& set, std::string_view target);

} // namespace cairn
