#pragma once

#include <string>
#include <vector>

namespace cairn {

/// What became of one part of a foreign checkpoint, and what that does to the run.
struct ChecklistItem {
    enum class Status { Restored, Absent, Declined };

    std::string part;
    Status status = Status::Restored;
    std::string detail;

    std::string_view statusName() const {
        return status == Status::Restored ? "restored" : status == Status::Absent ? "absent" : "declined";
    }
};

using Checklist = std::vector<ChecklistItem>;

} // namespace cairn
