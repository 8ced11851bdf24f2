#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace cairn {

enum class DType {
    Bool,
    UInt8,
    Int8,
    Int16,
    Int32,
    Int64,
    Float16,
    BFloat16,
    Float32,
    Float64,
    UInt16,
    UInt32,
    UInt64,
    Complex32,
    BComplex32,
    Complex64,
    Complex128,
    Float8E4M3FN,
    Float8E4M3FNUZ,
    Float8E5M2,
    Float8E5M2FNUZ,
    Float8E8M0FNU,
    QInt8,
    QUInt8,
    QInt32,
    // The rest pack several values into an element, or give its bits no meaning. They read as unsigned integers.
    QUInt4x2,
    QUInt2x4,
    Float4E2M1FNx2,
    Bits1x8,
    Bits2x4,
    Bits4x2,
    Bits8,
    Bits16,
};

/// PyTorch's name without the module: "float32".
std::string_view dtypeName(DType dtype);
std::optional<DType> dtypeNamed(std::string_view name);
std::size_t dtypeSize(DType dtype);
bool isComplex(DType dtype);

/// PyTorch's typed storage class, "FloatStorage". Empty for the newer dtypes, which have none.
std::string_view storageName(DType dtype);
std::optional<DType> dtypeOfStorage(std::string_view name);

/// "F32". Empty where safetensors has no such dtype.
std::string_view safetensorsName(DType dtype);
std::optional<DType> dtypeOfSafetensors(std::string_view name);

} // namespace cairn
