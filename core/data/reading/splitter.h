#pragma once

#include "core/data/reading/rows.h"
#include "core/data/reading/stray_quotes.h"

#include <memory>
#include <optional>

namespace cairn::reading {

/// Cuts text, which arrives in blocks, into rows of cells.
class Splitter {
public:
    virtual ~Splitter() = default;
    /// Visits each row that this block completes. `fraction` is 1 for the last block. Returns false if the visitor did.
    virtual bool feed(std::string_view text, double fraction, const RowVisitor& visit) = 0;
    /// Visits the last row, if no line end followed it.
    virtual void finish(const RowVisitor& visit) = 0;
    /// What it had to settle so far.
    virtual Notes notes() const { return {}; }
};

/// Splits at a delimiter, except inside double quotes. A space stands for any run of blanks. Given `habits`,
/// it keeps stray quotation marks as text.
std::unique_ptr<Splitter> delimitedSplitter(char delimiter, std::optional<RowHabits> habits);

/// Splits at the gaps that run down through the lines of `head`. Null unless there are such gaps, and counting the
/// blanks would go wrong because some cells are empty or hold several words.
std::unique_ptr<Splitter> alignedSplitter(std::string_view head);

} // namespace cairn::reading
