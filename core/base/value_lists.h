#pragma once

#include "core/base/lists.h"
#include "core/base/value.h"

#include <functional>

namespace cairn {

/// A Python list of the items, or of what `project` makes of each.
template <typename Items, typename Projection = std::identity>
Value listOf(const Items& items, Projection project = {}) {
    return Value::list(mapped(items, [&](const auto& item) { return Value(std::invoke(project, item)); }));
}

inline std::vector<std::string> textsIn(const Value& list) {
    return mapped(list.items(), &Value::text);
}

inline std::vector<double> numbersIn(const Value& list) {
    return mapped(list.items(), &Value::number);
}

inline std::vector<std::int64_t> integersIn(const Value& list) {
    return mapped(list.items(), &Value::integer);
}

} // namespace cairn
