#pragma once

#include <string>
#include <vector>

namespace cairn::python {

/// The known library needs these two by name: see resources/known/torch/nn/_module.py and _lazy.py.
constexpr std::string_view checkpointIsGiven = "checkpoint.is_given";
constexpr std::string_view lazyPrefix = "lazy.";

/// What an argument's name suggests that it is. It only orders what is tried: shapes decide.
enum class ArgumentRole { Other, Heads, Count, Rate, Flag, Outputs, Channels, Features, Steps, Side };

ArgumentRole roleOf(const std::string& name);

/// As Python's source, values with which a network that needs this argument may be built, the likeliest first.
std::vector<std::string> trialValues(const std::string& name);

} // namespace cairn::python
