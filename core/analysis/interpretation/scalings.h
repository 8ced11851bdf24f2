#pragma once

#include "core/analysis/interpretation/file_hints.h"
#include "core/analysis/interpretation/reading.h"
#include "core/data/dataset.h"

namespace cairn {

/// `reading` with each common scaling of its inputs. The file's own come first, and then none at all.
std::vector<Reading> commonInputScalings(const Reading& reading, const Dataset& data, const FileHints& hints);

/// The same for a target that is a number.
std::vector<std::pair<Scaling, Choice>> commonTargetScalings(const Dataset& data, const FileHints& hints);

/// The preprocessing of a reading, fitted on some rows of `data`.
Preprocessing preprocessingOf(const Reading& reading, const Dataset& data, const Selection& rows);

} // namespace cairn
