#include "core/network/operations/catalog.h"

#include "core/base/value_lists.h"

namespace cairn {

const std::vector<OperationKind>& operationCatalog() {
    static const std::vector<OperationKind> catalog = [] {
        std::vector<OperationKind> kinds;
        for (const auto list :
             {linearOperations, convolutionOperations, activationOperations, normalisationOperations, dropoutOperations,
              poolingOperations, shapeOperations, arithmeticOperations, elementwiseFunctions, reducingFunctions,
              arrangingFunctions, creatingFunctions, productFunctions, spatialFunctions})
            extend(kinds, list());
        return kinds;
    }();
    return catalog;
}

const OperationKind* findOperation(std::string_view name) {
    const auto found = std::ranges::find(operationCatalog(), name, &OperationKind::name);
    return found == operationCatalog().end() ? nullptr : &*found;
}

std::vector<const OperationKind*> layerKinds() {
    std::vector<const OperationKind*> kinds;
    for (const OperationKind& kind : operationCatalog())
        if (!kind.example.empty())
            kinds.push_back(&kind);
    return kinds;
}

const OperationKind& layerKindOf(const Call& call) {
    const OperationKind* const kind = findOperation(call.name);
    if (!kind || kind->example.empty())
        refuseName(call, "layer", mapped(layerKinds(), [](auto* layer) { return std::string(layer->name); }));
    return *kind;
}

void takeSizes(const OperationKind& kind, Arguments& arguments, const Shape& tensor) {
    for (std::size_t axis = 0; axis < std::min(kind.sizes.size(), tensor.size()); ++axis) {
        // The second size of a filter counts only the channels of one group.
        const std::int64_t groups = axis == 1 && arguments.has("groups") ? arguments.integer("groups") : 1;
        const bool setsSeveral = axis + 1 == kind.sizes.size() && axis + 1 < tensor.size();
        arguments.set(kind.sizes[axis], setsSeveral ? Value::tuple(listOf(std::span(tensor).subspan(axis)).items())
                                                    : Value(tensor[axis] * groups));
    }
}

} // namespace cairn
