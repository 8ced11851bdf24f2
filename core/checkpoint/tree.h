#pragma once

#include "core/base/value.h"

namespace cairn {

/// Starts the type of an Object that stands for a tensor which is not one block of elements: "torch.Tensor (sparse)".
constexpr std::string_view compositeTensorPrefix = "torch.Tensor (";
/// The name of a tensor that is all that its file holds.
constexpr std::string_view loneTensorName = "tensor";

/// Whether this is a pickled nn.Module, or a scripted one.
bool isModule(const Value& value);

/// The rows under a value in a tree view: items by position, entries by key, attributes by name. A module's
/// parameters, buffers and submodules are its direct children, as in Python, and its empty hook tables are left out.
std::vector<std::pair<std::string, Value>> childrenOf(const Value& value);

/// Every tensor below `value`, by dotted path, in the file's order.
StateDict allTensors(const Value& value, const std::string& path = {});

} // namespace cairn
