#include "core/network/python/evaluator/objects.h"

#include <algorithm>

namespace cairn::python {
namespace {

constexpr std::size_t longestScan = 16;

} // namespace

Any* Mapping::find(std::string_view name) {
    if (m_items.size() <= longestScan) {
        const auto found = std::ranges::find(m_items, name, &Item::name);
        return found == m_items.end() ? nullptr : &found->value;
    }
    for (std::size_t place = m_places.size(); place < m_items.size(); ++place)
        m_places.emplace(m_items[place].name, place);
    const auto found = m_places.find(name);
    return found == m_places.end() ? nullptr : &m_items[found->second].value;
}

void Mapping::set(std::string_view name, Any value, Any key) {
    if (Any* const old = find(name))
        *old = value;
    else
        m_items.push_back({std::string(name), value, key});
}

bool Mapping::erase(std::string_view name) {
    if (!find(name))
        return false;
    m_items.erase(std::ranges::find(m_items, name, &Item::name));
    m_places.clear();
    return true;
}

} // namespace cairn::python
