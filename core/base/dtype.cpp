#include "core/base/dtype.h"

#include <algorithm>
#include <array>

namespace cairn {
namespace {

struct Traits {
    DType dtype;
    std::size_t size;
    std::string_view name;
    std::string_view storage;
    std::string_view safetensors;
};

constexpr auto table = std::to_array<Traits>({
    {DType::Bool, 1, "bool", "BoolStorage", "BOOL"},
    {DType::UInt8, 1, "uint8", "ByteStorage", "U8"},
    {DType::Int8, 1, "int8", "CharStorage", "I8"},
    {DType::Int16, 2, "int16", "ShortStorage", "I16"},
    {DType::Int32, 4, "int32", "IntStorage", "I32"},
    {DType::Int64, 8, "int64", "LongStorage", "I64"},
    {DType::Float16, 2, "float16", "HalfStorage", "F16"},
    {DType::BFloat16, 2, "bfloat16", "BFloat16Storage", "BF16"},
    {DType::Float32, 4, "float32", "FloatStorage", "F32"},
    {DType::Float64, 8, "float64", "DoubleStorage", "F64"},
    {DType::UInt16, 2, "uint16", "", "U16"},
    {DType::UInt32, 4, "uint32", "", "U32"},
    {DType::UInt64, 8, "uint64", "", "U64"},
    {DType::Complex32, 4, "complex32", "", ""},
    {DType::BComplex32, 4, "bcomplex32", "", ""},
    {DType::Complex64, 8, "complex64", "ComplexFloatStorage", "C64"},
    {DType::Complex128, 16, "complex128", "ComplexDoubleStorage", ""},
    {DType::Float8E4M3FN, 1, "float8_e4m3fn", "", "F8_E4M3"},
    {DType::Float8E4M3FNUZ, 1, "float8_e4m3fnuz", "", "F8_E4M3FNUZ"},
    {DType::Float8E5M2, 1, "float8_e5m2", "", "F8_E5M2"},
    {DType::Float8E5M2FNUZ, 1, "float8_e5m2fnuz", "", "F8_E5M2FNUZ"},
    {DType::Float8E8M0FNU, 1, "float8_e8m0fnu", "", "F8_E8M0"},
    {DType::QInt8, 1, "qint8", "QInt8Storage", ""},
    {DType::QUInt8, 1, "quint8", "QUInt8Storage", ""},
    {DType::QInt32, 4, "qint32", "QInt32Storage", ""},
    {DType::QUInt4x2, 1, "quint4x2", "QUInt4x2Storage", ""},
    {DType::QUInt2x4, 1, "quint2x4", "QUInt2x4Storage", ""},
    {DType::Float4E2M1FNx2, 1, "float4_e2m1fn_x2", "", "F4"},
    {DType::Bits1x8, 1, "bits1x8", "", ""},
    {DType::Bits2x4, 1, "bits2x4", "", ""},
    {DType::Bits4x2, 1, "bits4x2", "", ""},
    {DType::Bits8, 1, "bits8", "", ""},
    {DType::Bits16, 2, "bits16", "", ""},
});
static_assert(table.size() == static_cast<std::size_t>(DType::Bits16) + 1 &&
              std::ranges::is_sorted(table, {}, &Traits::dtype));

const Traits& traitsOf(DType dtype) {
    return table[static_cast<std::size_t>(dtype)];
}

std::optional<DType> lookUp(std::string_view Traits::* column, std::string_view name) {
    const auto found = std::ranges::find(table, name, column);
    return name.empty() || found == table.end() ? std::nullopt : std::optional(found->dtype);
}

} // namespace

std::string_view dtypeName(DType dtype) {
    return traitsOf(dtype).name;
}

std::optional<DType> dtypeNamed(std::string_view name) {
    return lookUp(&Traits::name, name);
}

std::size_t dtypeSize(DType dtype) {
    return traitsOf(dtype).size;
}

bool isComplex(DType dtype) {
    return dtype >= DType::Complex32 && dtype <= DType::Complex128;
}

std::string_view storageName(DType dtype) {
    return traitsOf(dtype).storage;
}

std::optional<DType> dtypeOfStorage(std::string_view name) {
    return lookUp(&Traits::storage, name);
}

std::string_view safetensorsName(DType dtype) {
    return traitsOf(dtype).safetensors;
}

std::optional<DType> dtypeOfSafetensors(std::string_view name) {
    return lookUp(&Traits::safetensors, name);
}

} // namespace cairn
