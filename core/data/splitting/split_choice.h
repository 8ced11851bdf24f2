#pragma once

#include "core/data/splitting/subjects.h"
#include "core/data/splitting/time_line.h"
#include "core/data/splitting/units.h"

namespace cairn {

/// What ties the rows to each other, and the split that follows from that and from the settings.
struct SplitChoice {
    std::optional<TimeLine> timeLine;
    std::optional<Subjects> subjects;
    /// The rows that are a copy of an earlier one. Rows that are alike by chance do not count.
    std::int64_t copies = 0;

    /// What "auto" stands for, and the rule in use.
    SplitRule advised;
    SplitRule rule;
    bool keepsCopiesTogether = false;
    /// A subject's id that is to be no input; usually empty.
    std::string idColumn;
    /// How the rows are split and why, in a sentence or two.
    std::string reason;

    /// Whether "auto" has found more than classes to heed.
    bool isNoteworthy() const { return !rule.column.empty() || keepsCopiesTogether; }
};

/// Also gives the rows their units. Throws an Error for a rule that does not suit the data.
SplitChoice chooseSplit(LabelledRows& rows, const DataSpec& spec);

/// Gives the rows the units of a rule that names a column, if their table has it.
void assignUnits(Selection& selection, const SplitRule& rule);

} // namespace cairn
