#pragma once

#include "core/data/splitting/labelled_rows.h"

namespace cairn {

/// A column that says when each row was observed.
struct TimeLine {
    enum class Order { Sorted, SortedInStretches, Shuffled };

    std::string column;
    /// Of the rows in the file.
    Order order = Order::Sorted;
};

/// A date that orders the rows; or, in a shuffled table, an even calendar along which the target drifts.
std::optional<TimeLine> findTimeLine(const LabelledRows& rows);

} // namespace cairn
