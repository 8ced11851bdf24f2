#include "core/network/notation/editing.h"

#include "core/network/notation/chain.h"
#include "core/network/operations/catalog.h"

#include <algorithm>

namespace cairn {
namespace {

using Siblings = std::vector<Call>;

/// The list that holds the call which is visited `index`-th, and its place there; null if there are fewer calls.
std::pair<Siblings*, std::ptrdiff_t> locate(Siblings& calls, int& index) {
    for (std::ptrdiff_t place = 0; place < std::ssize(calls); ++place) {
        if (index-- == 0)
            return {&calls, place};
        if (const auto inside = locate(calls[place].children, index); inside.first)
            return inside;
    }
    return {};
}

/// `edit` gets the list that holds the layer and its place there, and returns the place to select next.
EditedNetwork edited(std::string_view text, int layer,
                     const std::function<std::ptrdiff_t(Siblings&, std::ptrdiff_t)>& edit) {
    Siblings calls = outermostCall(parseCalls(text)).children;
    forEachCall(calls, [](Call& call) {
        if (std::exchange(call.printed, false) && std::ranges::all_of(call.label, isDigit))
            call.label.clear();
    });
    if (calls.empty())
        calls.push_back({.name = "Identity"});
    auto [siblings, place] = locate(calls, layer);
    if (!siblings)
        std::tie(siblings, place) = std::pair(&calls, std::ssize(calls) - 1);
    place = edit(*siblings, place);
    EditedNetwork result{formatCalls(calls)};
    int index = 0;
    forEachCall(calls, [&, chosen = &(*siblings)[place]](const Call& call) {
        result.layer = &call == chosen ? index : result.layer;
        ++index;
    });
    return result;
}

} // namespace

EditedNetwork withLayerAdded(std::string_view text, int after, std::string_view layer) {
    return edited(text, after, [&](Siblings& siblings, std::ptrdiff_t place) {
        siblings.insert(siblings.begin() + place + 1, parseCall(layer, "layer"));
        return place + 1;
    });
}

EditedNetwork withLayerRemoved(std::string_view text, int layer) {
    return edited(text, layer, [](Siblings& siblings, std::ptrdiff_t place) {
        if (siblings.size() > 1)
            siblings.erase(siblings.begin() + place);
        return std::min(place, std::ssize(siblings) - 1);
    });
}

EditedNetwork withLayerMoved(std::string_view text, int layer, int step) {
    return edited(text, layer, [&](Siblings& siblings, std::ptrdiff_t place) {
        const std::ptrdiff_t to = std::clamp<std::ptrdiff_t>(place + step, 0, std::ssize(siblings) - 1);
        std::swap(siblings[place], siblings[to]);
        return to;
    });
}

std::vector<std::vector<std::string_view>> layerExamples() {
    std::map<OperationKind::Family, std::vector<std::string_view>> families;
    for (const OperationKind* kind : layerKinds())
        families[kind->family].push_back(kind->example);
    std::vector<std::vector<std::string_view>> groups;
    groups.reserve(families.size());
    for (const auto& [family, examples] : families)
        groups.push_back(examples);
    groups.back().emplace_back("Residual(Conv2d(?, 32, 3, padding=1), ReLU)");
    return groups;
}

std::string layersBefore(std::string_view text, std::size_t offset) {
    std::vector<Call> calls = parseCalls(text);
    std::erase_if(calls, [&](const Call& call) { return call.span.offset + call.span.length > offset; });
    return formatCalls(calls);
}

} // namespace cairn
