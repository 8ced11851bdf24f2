#pragma once

#include "core/data/dataset.h"
#include "core/run/storage/run_checkpoint.h"

namespace cairn {

/// A run's data is not where it was, or is not what it was.
class DataNotFound : public OptionError {
public:
    template <typename... Parts>
    explicit DataNotFound(std::string_view first, const Parts&... rest)
        : OptionError(concat(first, rest...), "Point to the run's own data with --data PATH.") {}
};

/// The experiment's [data] section, with what its seed and its network decide.
DataSpec dataToLoad(const Experiment& experiment);

/// Takes the settings that decide which part each row is in.
void takeSplit(DataSpec& spec, const DataSpec& from);
/// Takes the settings by which an older or another way of reading and scaling is kept, where `from` has them.
void takeReading(DataSpec& spec, const DataSpec& from);
/// Works out what the record says about its scores, unless it has that already.
void completeRecord(RunRecord& record, const Dataset& data);

/// Loads the data from `moved` if that is given, and otherwise by the record's relative and then its absolute paths.
/// Checks the fingerprint, and leaves in the record the paths that worked, and what completeRecord() adds.
std::shared_ptr<const Dataset> loadRunData(RunRecord& record, const Path& moved = {}, const Progress& progress = {});

} // namespace cairn
