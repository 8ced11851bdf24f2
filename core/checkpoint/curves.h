#pragma once

#include "core/base/value.h"

namespace cairn {

struct StoredCurve {
    /// Its dotted path; for a list of dicts, the list's path and then the key.
    std::string name;
    std::vector<double> values;
};

/// The histories of loss, accuracy and the like that a training script has stored, known by their names. Each is two
/// or more numbers: a list, a tensor of one dimension, a dict by epoch, or one key in a list of dicts. None gives NaN.
std::vector<StoredCurve> findCurves(const Value& root);

} // namespace cairn
