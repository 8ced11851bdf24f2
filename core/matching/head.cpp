#include "core/matching/head.h"

#include "core/base/dotted_path.h"
#include "core/base/lists.h"

namespace cairn {
namespace {

/// From the last layer with a width on.
std::span<const Layer* const> headOf(const Network& network) {
    const std::vector<const Layer*>& layers = network.layers();
    const auto last = std::find_if(layers.rbegin(), layers.rend(), [](const Layer* layer) {
        return !layer->entries().empty() && layer->entries()[0].shape.size() > 1 && layer->type() != "LayerNorm";
    });
    return {last == layers.rend() ? layers.end() : std::prev(last.base()), layers.end()};
}

/// Whether negating the head's weights exchanges the two classes of a single output.
bool isSymmetric(std::span<const Layer* const> head) {
    return std::ranges::all_of(head.subspan(1), [](const Layer* layer) {
        return layer->type() == "Sigmoid" || layer->type() == "Flatten" || layer->type() == "Identity";
    });
}

} // namespace

std::vector<std::string> headKeys(const Network& network) {
    const auto head = headOf(network);
    std::vector<std::string> keys;
    for (const Layer* layer : head)
        for (const Entry& entry : layer->entries())
            if (!entry.shape.empty() && entry.shape[0] == head[0]->entries()[0].shape[0])
                keys.push_back(entry.key);
    return keys;
}

StateDict withHeadRows(const Network& network, StateDict state, const StateDict& from,
                       std::span<const std::int64_t> sources) {
    const auto head = headOf(network);
    const bool isSingle = network.output() == Shape{1};
    const auto skipsHead = [&](const Layer* layer) {
        return layer->type() == "Residual" && isWithinAny(head[0]->path(), {layer->path()});
    };
    if (head.empty() || head[0]->entries()[0].shape[0] != network.output()[0] ||
        std::ranges::any_of(network.layers(), skipsHead) || (isSingle && !isSymmetric(head)))
        throw Error("The classes are in another order, and this network's last layers cannot be reordered to suit.");
    for (const std::string& key : headKeys(network)) {
        Array& own = std::ranges::find(state, key, &NamedArray::name)->array;
        std::vector<float> values = own.floats();
        const std::vector<float> old = findArray(from, key)->floats();
        const std::int64_t width = own.size() / own.shape()[0];
        if (isSingle)
            values = mapped(old, [&](float value) { return sources[0] == 1 || sources[1] == 0 ? -value : value; });
        else
            for (std::int64_t row = 0; row < std::ssize(sources); ++row)
                if (sources[row] >= 0)
                    std::copy_n(old.begin() + sources[row] * width, width, values.begin() + row * width);
        own = Array::ofFloats(own.shape(), std::move(values));
    }
    return state;
}

} // namespace cairn
