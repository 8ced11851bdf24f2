#pragma once

#include "core/data/dataset.h"
#include "core/run/run_checkpoint.h"

namespace cairn {

/// A run's data is not where it was, or is not what it was.
class DataNotFound : public OptionError {
public:
    template <typename... Parts>
    explicit DataNotFound(std::string_view first, const Parts&... rest)
        : OptionError(concat(first, rest...), "Point to the run's own data with --data PATH.") {}
};

/// Loads the data from `moved` if that is given, and otherwise by the record's relative and then its absolute paths.
/// Checks the fingerprint, and leaves in the record the paths that worked.
std::shared_ptr<const Dataset> loadRunData(RunRecord& record, const Path& moved = {}, const Progress& progress = {});

} // namespace cairn
