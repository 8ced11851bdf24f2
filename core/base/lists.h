#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

namespace cairn {

/// What `make` makes of each item.
template <typename Items, typename Make>
auto mapped(const Items& items, const Make& make) {
    std::vector<std::remove_cvref_t<std::invoke_result_t<Make, decltype(*std::begin(items))>>> made;
    made.reserve(std::size(items));
    for (const auto& item : items)
        made.push_back(std::invoke(make, item));
    return made;
}

template <typename Item>
void extend(std::vector<Item>& items, const std::type_identity_t<std::vector<Item>>& more) {
    items.insert(items.end(), more.begin(), more.end());
}

/// Adds those that it does not have yet.
template <typename Item>
void addNew(std::vector<Item>& items, const std::vector<Item>& more) {
    for (const Item& item : more)
        if (std::ranges::find(items, item) == items.end())
            items.push_back(item);
}

inline std::vector<std::int64_t> rowsInOrder(std::int64_t count) {
    std::vector<std::int64_t> rows(count);
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
}

} // namespace cairn
