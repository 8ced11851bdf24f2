#pragma once

#include "core/network/operations/operation_site.h"

namespace cairn {

// The rows that Python source calls are ATen's functions, under ATen's names for them and for their arguments. The
// tensors that a layer would own are inputs to them. These are the rules that several of them share.

/// A row for each of these functions.
void addFunctions(std::vector<OperationKind>& kinds, std::initializer_list<std::string_view> names,
                  std::string_view signature, void (*describe)(OperationSite&),
                  OperationKind::Family family = OperationKind::Family::Arithmetic);

/// Fails if they do not broadcast.
Shape broadcast(const OperationSite& site, const Shape& first, const Shape& second);
/// As PyTorch promotes the dtypes of these tensors, and of a number that joins them.
DType promoted(std::span<const TensorType> tensors, const Value& number = {});
bool isFloating(DType dtype);
/// An argument that names a dimension of the first input, which is rewritten to count from the front.
std::size_t axisOf(const OperationSite& site, std::string_view name = "dim");
/// An argument that is a list of whole numbers, which may be empty or None.
Shape sizesOf(const OperationSite& site, std::string_view name, std::int64_t least = 0);
/// Fails unless the input has this rank and holds floats.
const Shape& floatsOfRank(const OperationSite& site, std::size_t input, std::size_t least, std::size_t most);
/// Fails unless the input is absent, or is floats of this shape.
void requireShape(const OperationSite& site, std::size_t input, const Shape& shape);

} // namespace cairn
