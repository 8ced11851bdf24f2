#pragma once

#include "core/network/notation/arguments.h"
#include "core/network/operations/operation_kind.h"

namespace cairn {

// Each file beside this one lists the rows that it defines.
std::vector<OperationKind> linearOperations();
std::vector<OperationKind> convolutionOperations();
std::vector<OperationKind> activationOperations();
std::vector<OperationKind> normalisationOperations();
std::vector<OperationKind> dropoutOperations();
std::vector<OperationKind> poolingOperations();
std::vector<OperationKind> shapeOperations();
std::vector<OperationKind> arithmeticOperations();
std::vector<OperationKind> elementwiseFunctions();
std::vector<OperationKind> reducingFunctions();
std::vector<OperationKind> arrangingFunctions();
std::vector<OperationKind> creatingFunctions();
std::vector<OperationKind> productFunctions();
std::vector<OperationKind> spatialFunctions();

const std::vector<OperationKind>& operationCatalog();
/// Null if there is none.
const OperationKind* findOperation(std::string_view name);
/// The rows that the notation can name.
std::vector<const OperationKind*> layerKinds();
/// One of those, or a NotationError that suggests one.
const OperationKind& layerKindOf(const Call& call);

/// Gives a layer's arguments the sizes with which its first tensor has this shape.
void takeSizes(const OperationKind& kind, Arguments& arguments, const Shape& tensor);

} // namespace cairn
