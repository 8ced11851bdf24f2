#pragma once

#include "core/data/splitting/labelled_rows.h"

namespace cairn {

/// A column that says whose each row is, where some have several rows.
struct Subjects {
    std::string column;
    std::int64_t count = 0;
    /// It is named for people or animals.
    bool areIndividuals = false;
    /// The target hardly changes within one.
    bool settleTarget = false;
};

/// Known by its name, or else by how much the rows of one value share.
std::optional<Subjects> findSubjects(const LabelledRows& rows);

} // namespace cairn
