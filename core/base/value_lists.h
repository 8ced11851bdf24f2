#pragma once

#include "core/base/value.h"

#include <functional>

namespace cairn {

/// A Python list of the items, or of what `project` makes of each.
template <typename Items, typename Projection = std::identity>
Value listOf(const Items& items, Projection project = {}) {
    std::vector<Value> values;
    values.reserve(items.size());
    for (const auto& item : items)
        values.emplace_back(std::invoke(project, item));
    return Value::list(std::move(values));
}

template <typename Item, typename Getter>
std::vector<Item> itemsIn(const Value& list, const Getter& get) {
    std::vector<Item> items;
    items.reserve(list.items().size());
    for (const Value& item : list.items())
        items.push_back(std::invoke(get, item));
    return items;
}

inline std::vector<std::string> textsIn(const Value& list) {
    return itemsIn<std::string>(list, &Value::text);
}

inline std::vector<double> numbersIn(const Value& list) {
    return itemsIn<double>(list, &Value::number);
}

inline std::vector<std::int64_t> integersIn(const Value& list) {
    return itemsIn<std::int64_t>(list, &Value::integer);
}

} // namespace cairn
