#include "core/checkpoint/numpy_types.h"

#include "core/base/unicode.h"
#include "core/checkpoint/binary.h"

#include <algorithm>
#include <array>

namespace cairn {
namespace {

struct Code {
    std::string_view text;
    DType dtype;
};

constexpr auto codes = std::to_array<Code>({
    {"b1", DType::Bool},
    {"i1", DType::Int8},
    {"i2", DType::Int16},
    {"i4", DType::Int32},
    {"i8", DType::Int64},
    {"u1", DType::UInt8},
    {"u2", DType::UInt16},
    {"u4", DType::UInt32},
    {"u8", DType::UInt64},
    {"f2", DType::Float16},
    {"f4", DType::Float32},
    {"f8", DType::Float64},
    {"c8", DType::Complex64},
    {"c16", DType::Complex128},
});

} // namespace

std::optional<DType> dtypeOfNumPy(std::string_view code) {
    const auto* const found = std::ranges::find(codes, code, &Code::text);
    return found == codes.end() ? std::nullopt : std::optional(found->dtype);
}

std::string_view numPyCode(DType dtype) {
    const auto* const found = std::ranges::find(codes, dtype, &Code::dtype);
    return found == codes.end() ? "" : found->text;
}

Array numPyArray(DType dtype, Shape shape, bool columnMajor, Bytes elements) {
    Shape strides = rowMajorStrides(columnMajor ? Shape(shape.rbegin(), shape.rend()) : shape);
    if (columnMajor)
        std::ranges::reverse(strides);
    return {dtype, std::move(shape), std::move(strides), 0, std::move(elements)};
}

std::string numPyString(const Bytes& characters) {
    std::string text;
    for (Cursor cursor(characters); cursor.remaining() >= sizeof(char32_t);)
        if (const auto character = cursor.read<char32_t>())
            appendUtf8(text, character);
    return text;
}

} // namespace cairn
