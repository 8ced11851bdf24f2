#pragma once

#include "core/run/storage/run_folder.h"

namespace cairn {

/// What a user has written on a run. It lies in the run's label.toml, and changes no number.
struct Label {
    std::string notes;
    /// "#rrggbb", or empty.
    std::string colour;
    /// By which its branches still know it.
    std::vector<std::string> formerNames;

    bool operator==(const Label&) const = default;
};

Label readLabel(const RunFolder& folder);
void writeLabel(const RunFolder& folder, const Label& label);

/// Renames the folder, and returns its new path. Throws an Error if the name is taken or the run is being written.
Path renameRun(const Path& run, const std::string& name);
/// A copy beside it. Throws an Error if the run is being written.
Path duplicateRun(const Path& run);
/// Where a run that was here is now, if Cairn has renamed it; otherwise the same path.
Path currentPlaceOf(const Path& run);

} // namespace cairn
