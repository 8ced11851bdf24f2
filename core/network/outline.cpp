#include "core/network/outline.h"

#include "core/base/lists.h"

namespace cairn {
namespace {

int depthOf(const std::string& path) {
    return static_cast<int>(std::ranges::count(path, '.'));
}

} // namespace

std::vector<OutlineRow> outlineOf(const Network& network) {
    const Graph& graph = network.graph();
    const std::vector<const Module*>& modules = network.modules();
    std::map<std::string, int> positions;
    for (const Module* module : modules)
        positions.emplace(module->path, positions.size());

    std::vector<OutlineRow> rows;
    std::vector<std::string> origins = mapped(graph.values, [&](const GraphValue& value) {
        return graph.inputs.size() > 1 ? "the input " + value.name : "the input";
    });
    std::string above = origins[graph.inputs[0]];
    int opened = 0;
    for (const Operation& operation : graph.operations) {
        const int position = positions.contains(operation.path) ? positions.at(operation.path) : -1;
        for (; opened <= position; ++opened)
            if (const Module& container = *modules[opened]; !container.kind)
                rows.push_back({container.arguments.name(),
                                container.output,
                                container.entries,
                                {},
                                depthOf(container.path),
                                opened});
        std::vector<std::string> sources;
        for (const ValueId input : operation.inputs)
            if (input != noValue && !graph.isStored(input))
                sources.push_back(origins[input]);
        const bool isLayer = position >= 0 && modules[position]->kind;
        // A container's own reshaping is not worth a row.
        const bool isShown = isLayer || operation.kind->family != OperationKind::Family::Reshape || sources.empty();
        const std::string name = concat(placeOf(operation), isLayer ? concat(" (", operation.kind->name, ')') : "");
        for (const ValueId output : operation.outputs)
            origins[output] = isShown ? name : sources[0];
        if (!isShown)
            continue;
        const bool readsAbove = std::ranges::count(sources, std::exchange(above, name)) > 0;
        if (readsAbove && sources.size() == 1)
            sources.clear();
        rows.push_back({formatCall(operation.arguments.canonical()), graph.typeOf(operation.outputs[0]).row(),
                        isLayer ? modules[position]->entries : std::vector<Entry>(), sources,
                        depthOf(operation.path) + (isLayer || position < 0 ? 0 : 1), position, isLayer, readsAbove});
    }
    return rows;
}

std::string placeOf(const Operation& operation) {
    return concat(operation.kind->example.empty() ? concat("the ", operation.kind->name, " in ") : "", "layer ",
                  operation.path);
}

} // namespace cairn
