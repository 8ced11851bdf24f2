#include "core/network/network.h"

#include "core/base/dotted_path.h"
#include "core/base/lists.h"
#include "core/engine/layers/catalog.h"
#include "core/engine/layers/containers.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace cairn {
namespace {

constexpr std::size_t mostLayers = 2000;

const Call* lastWithWidth(const std::vector<Call>& calls) {
    for (const Call& call : calls | std::views::reverse) {
        if (call.name == "Linear" || call.name == "Conv2d")
            return &call;
        if (const Call* inner = lastWithWidth(call.children))
            return inner;
    }
    return nullptr;
}

bool isPrintedModule(const Call& call) {
    return call.name != "Sequential" && !call.children.empty() && call.children[0].printed;
}

/// Turns calls into layers, and rewrites each call in its canonical form.
class Builder {
public:
    Builder(const std::vector<Call>& calls, std::int64_t outputs) : m_last(lastWithWidth(calls)), m_outputs(outputs) {}

    std::unique_ptr<Layer> container(Call& call, const std::string& path, const Shape& input) {
        LayerSite site{Arguments({.name = call.name, .arguments = call.arguments, .span = call.span}, "",
                                 path.empty() ? "The network" : "Layer " + path),
                       path, input};
        Branches branches;
        std::set<std::string> names;
        Shape flowing = input;
        for (Call& child : call.children) {
            const std::string name = child.label.empty() ? std::to_string(names.size()) : child.label;
            if (!names.insert(name).second)
                throw NotationError(child.span, "Two layers are called ", inQuotes(name), ". Rename one.");
            const std::string ownPath = childPath(path, name);
            const bool inResidual = call.name == "Residual";
            if (child.keyword.empty() && !branches.shortcut && !branches.after) {
                branches.main.push_back(layer(child, ownPath, flowing));
                flowing = branches.main.back()->output();
            } else if (inResidual && child.keyword == "shortcut" && !branches.shortcut) {
                branches.shortcut = layer(child, ownPath, input);
            } else if (inResidual && child.keyword == "after" && !branches.after) {
                branches.after = layer(child, ownPath, flowing);
            } else {
                site.arguments.fail("it is written ", inResidual ? "Residual(layers, shortcut=layer, after=layer)."
                                                                 : "Sequential(layers), with a colon after a name.");
            }
        }
        if (branches.main.empty())
            site.arguments.fail("there are no layers. Write, for example, Linear(?, 128), ReLU, Linear(?, ?).");
        return call.name == "Residual" ? makeResidual(std::move(site), std::move(branches))
                                       : makeSequential(std::move(site), std::move(branches.main));
    }

    void unwrapPrinted(Call& call) {
        if (!isPrintedModule(call))
            return;
        notes.push_back(concat("print(model) lists the layers of ", call.name, " as they were defined, and leaves out ",
                               "whatever forward() calls as a function. Check their order, and add any activations, ",
                               "pooling and Flatten."));
        call.name = "Sequential";
    }

    std::vector<std::string> notes;

private:
    std::unique_ptr<Layer> layer(Call& call, const std::string& path, const Shape& input) {
        if (++m_count > mostLayers)
            throw NotationError(call.span, "A network can have at most ", formatCount(mostLayers), " layers.");
        unwrapPrinted(call);
        if (call.name == "Sequential" || call.name == "Residual")
            return container(call, path, input);
        const LayerKind& kind = kindCalled(layerCatalog(), call, "layer");
        auto built = kind.make({Arguments(call, kind.signature, "Layer " + path), path, input,
                                &call == m_last ? std::optional(m_outputs) : std::nullopt});
        call.arguments = built->arguments().canonical().arguments;
        return built;
    }

    const Call* m_last;
    std::int64_t m_outputs;
    std::size_t m_count = 0;
};

void collect(const Layer& parent, std::vector<const Layer*>& layers) {
    for (const auto& child : parent.children()) {
        layers.push_back(child.get());
        collect(*child, layers);
    }
}

double sizeOrZero(const Shape& shape) {
    return isKnown(shape) ? static_cast<double>(elementCount(shape)) : 0;
}

} // namespace

Network::Network(std::string_view text, const Shape& input, std::int64_t outputs) {
    Call whole{.name = "Sequential", .children = parseCalls(text)};
    // One unnamed container around everything is the network itself, and adds nothing to the keys.
    if (const Call* only = whole.children.size() == 1 ? whole.children.data() : nullptr;
        only && only->label.empty() && (only->name == "Sequential" || isPrintedModule(*only)))
        whole = Call(*only);

    Builder builder(whole.children, outputs);
    builder.unwrapPrinted(whole);
    m_root = builder.container(whole, "", input);
    m_calls = std::move(whole.children);
    m_notes = std::move(builder.notes);
    collect(*m_root, m_layers);
    for (const Layer* layer : m_layers)
        extend(m_entries, layer->entries());
}

std::vector<std::string> Network::layersWithWeights() const {
    std::vector<std::string> paths;
    for (const Layer* layer : m_layers)
        if (!layer->entries().empty())
            paths.push_back(layer->path());
    return paths;
}

const Layer& Network::lastLayer() const {
    const auto last = std::find_if(m_layers.rbegin(), m_layers.rend(), [](const Layer* layer) {
        return layer->children().empty() && layer->type() != "Identity" && layer->type() != "Flatten";
    });
    return last == m_layers.rend() ? *m_root : **last;
}

std::int64_t Network::count(Entry::Role role) const {
    double total = 0;
    for (const Entry& entry : m_entries)
        total += entry.role != role ? 0 : entry.shape.empty() ? 1 : sizeOrZero(entry.shape);
    return static_cast<std::int64_t>(std::min(total, 1e18));
}

bool Network::hasDropout() const {
    return std::ranges::any_of(m_layers, [](const Layer* layer) { return layer->type().starts_with("Dropout"); });
}

double Network::activationsPerRow() const {
    double total = sizeOrZero(input());
    for (const Layer* layer : m_layers)
        total += sizeOrZero(layer->output());
    return total;
}

double Network::multiplicationsPerRow() const {
    double total = activationsPerRow();
    for (const Layer* layer : m_layers)
        total += layer->multiplications();
    return total;
}

} // namespace cairn
