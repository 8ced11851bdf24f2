#include "core/network/graph_builder.h"

#include "core/base/lists.h"
#include "core/network/operations/operation_site.h"

namespace cairn {

ValueId GraphBuilder::add(GraphValue value) {
    m_graph.values.push_back(std::move(value));
    return static_cast<ValueId>(m_graph.values.size() - 1);
}

ValueId GraphBuilder::addInput(std::string name, TensorType type) {
    return m_graph.inputs.emplace_back(add({std::move(type), GraphValue::Source::Input, std::move(name)}));
}

ValueId GraphBuilder::stored(const Entry& entry) {
    const std::string& key = entry.ownerKey();
    const auto [place, isNew] = m_stored.try_emplace(key);
    if (isNew)
        place->second = add({entry.type(), GraphValue::Source::Stored, key});
    else if (const Shape& shape = typeOf(place->second).shape; shape != entry.shape)
        throw Error(inQuotes(key), " is used with the shape ", formatOpenShape(shape), ", and also with ",
                    formatOpenShape(entry.shape), '.');
    return place->second;
}

GraphBuilder::Applied GraphBuilder::apply(const OperationKind& kind, Arguments arguments, const std::string& path,
                                          std::vector<ValueId> inputs, std::optional<std::int64_t> openWidth) {
    const std::vector<TensorType> types =
        mapped(inputs, [&](ValueId input) { return input == noValue ? TensorType() : typeOf(input); });
    Operation operation{&kind, std::move(arguments), path, std::string(kind.function), std::move(inputs)};
    OperationSite site(operation, types, m_mode, openWidth);
    kind.describe(site);

    std::vector<Entry> entries;
    for (std::optional<Entry> entry : site.tensors()) {
        if (entry && m_ties.contains(entry->key))
            entry->sameAs = m_ties.at(entry->key);
        operation.inputs.push_back(entry ? stored(entries.emplace_back(std::move(*entry))) : noValue);
    }
    operation.outputs = mapped(site.outputs(), [&](const TensorType& type) { return add({type}); });
    Applied applied{{operation.arguments, path, &kind, std::move(entries), {}, site.outputs().at(0).row()},
                    operation.outputs};
    m_graph.operations.push_back(std::move(operation));
    return applied;
}

std::vector<ValueId> GraphBuilder::call(const OperationKind& kind, Arguments arguments, const std::string& path,
                                        std::vector<ValueId> inputs, int line) {
    apply(kind, std::move(arguments), path, std::move(inputs));
    Operation& operation = m_graph.operations.back();
    operation.line = line;
    if (kind.example.empty())
        for (const auto& [name, value] : operation.arguments.entries())
            operation.settings[name.text()] = value;
    return operation.outputs;
}

Graph GraphBuilder::finish(std::vector<ValueId> outputs) && {
    m_graph.outputs = std::move(outputs);
    return std::move(m_graph);
}

} // namespace cairn
