#pragma once

#include "core/data/splitting/labelled_rows.h"

namespace cairn {

/// What says when each row was observed.
struct TimeLine {
    enum class Order { Sorted, SortedInStretches, Shuffled };

    /// As momentsOf() takes it.
    std::string column;
    /// Of the rows in the file.
    Order order = Order::Sorted;
};

/// A time that orders the rows; or, in a shuffled table, one along which the target drifts.
std::optional<TimeLine> findTimeLine(const LabelledRows& rows);

} // namespace cairn
