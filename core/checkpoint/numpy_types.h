#pragma once

#include "core/base/array.h"

// NumPy's elements, as they lie in a pickle and in an .npy file alike.
namespace cairn {

/// From a code without its byte order, such as "f4".
std::optional<DType> dtypeOfNumPy(std::string_view code);
/// Empty where NumPy has no such dtype.
std::string_view numPyCode(DType dtype);

/// Throws an Error unless `elements` holds them all.
Array numPyArray(DType dtype, Shape shape, bool columnMajor, Bytes elements);
/// One string in little-endian UTF-32, padded with zeros, as UTF-8.
std::string numPyString(const Bytes& characters);

} // namespace cairn
