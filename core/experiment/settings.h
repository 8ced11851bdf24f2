#pragma once

#include "core/experiment/experiment.h"

namespace cairn {

/// One key of an experiment file. Reading, writing, overriding and comparing all go through this list.
struct Setting {
    std::string_view key;
    /// Throws an Error that finishes the sentence "<key> ...". Paths are left as they are written.
    std::function<void(Experiment&, const Value&)> set;
    /// None where the file leaves the key out.
    std::function<Value(const Experiment&)> get;
    std::function<void(Experiment&)> reset;
};

const std::vector<Setting>& settings();

/// The settings that name data.
inline constexpr std::array dataPaths{&DataSpec::source, &DataSpec::validation, &DataSpec::test};

} // namespace cairn
