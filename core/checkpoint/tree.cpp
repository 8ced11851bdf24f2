#include "core/checkpoint/tree.h"

#include "core/base/dotted_path.h"

#include <algorithm>
#include <array>
#include <set>

namespace cairn {
namespace {

using Children = std::vector<std::pair<std::string, Value>>;

constexpr std::array<std::string_view, 3> memberTables{"_parameters", "_buffers", "_modules"};

bool isEmptyContainer(const Value& value) {
    const auto* dict = value.getIf<Dict>();
    const auto* sequence = value.getIf<Sequence>();
    return dict ? dict->entries.empty() : sequence && sequence->items.empty();
}

void addChildren(const Value& container, Children& children) {
    if (const auto* dict = container.getIf<Dict>())
        for (const auto& [key, value] : dict->entries)
            children.emplace_back(keyText(key), value);
    if (const auto* sequence = container.getIf<Sequence>())
        for (std::size_t i = 0; i < sequence->items.size(); ++i)
            children.emplace_back(std::to_string(i), sequence->items[i]);
}

Children moduleChildren(const Value& state) {
    Children children;
    for (const std::string_view table : memberTables)
        addChildren(state.at(table), children);
    for (auto& [name, value] : childrenOf(state))
        if (std::ranges::find(memberTables, name) == memberTables.end() &&
            !(name.starts_with('_') && (value.isNone() || isEmptyContainer(value))))
            children.emplace_back(std::move(name), std::move(value));
    return children;
}

Children objectChildren(const Object& object) {
    Children children;
    addChildren(object.contents, children);
    // Dicts that also offer their entries as attributes hold each of them twice.
    std::set<std::string> contained;
    for (const auto& [name, value] : children)
        contained.insert(name);
    if (const auto* state = object.state.getIf<Dict>()) {
        for (const auto& [key, value] : state->entries)
            if (!contained.contains(keyText(key)))
                children.emplace_back(keyText(key), value);
    } else if (!object.state.isNone()) {
        children.emplace_back("state", object.state);
    }
    if (!object.arguments.isNone() && !isEmptyContainer(object.arguments))
        children.emplace_back("arguments", object.arguments);
    return children;
}

void collectTensors(const Value& value, const std::string& path, StateDict& tensors) {
    if (const auto* array = value.getIf<Array>())
        tensors.push_back({path.empty() ? std::string(loneTensorName) : path, *array});
    for (const auto& [name, child] : childrenOf(value))
        collectTensors(child, childPath(path, name), tensors);
}

} // namespace

bool isModule(const Value& value) {
    const auto* object = value.getIf<Object>();
    return object && std::ranges::all_of(memberTables, [&](std::string_view name) {
               const Value* table = object->state.find(name);
               return table && table->getIf<Dict>();
           });
}

Children childrenOf(const Value& value) {
    if (const auto* object = value.getIf<Object>())
        return isModule(value) ? moduleChildren(object->state) : objectChildren(*object);
    Children children;
    addChildren(value, children);
    if (const auto* dict = value.getIf<Dict>())
        addChildren(dict->attributes, children);
    return children;
}

StateDict allTensors(const Value& value, const std::string& path) {
    StateDict tensors;
    collectTensors(value, path, tensors);
    return tensors;
}

} // namespace cairn
