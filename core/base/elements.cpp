#include "core/base/elements.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>

namespace cairn {
namespace {

static_assert(std::endian::native == std::endian::little, "Tensors are mapped as they lie in the file.");

constexpr float notANumber = std::numeric_limits<float>::quiet_NaN();

float fromHalf(std::uint16_t bits) {
    const std::uint32_t magnitude = bits & 0x7FFFU;
    const float value = magnitude < 0x0400   ? static_cast<float>(magnitude) * 0x1p-24F
                        : magnitude < 0x7C00 ? std::bit_cast<float>((magnitude << 13) + (112U << 23))
                                             : std::bit_cast<float>((magnitude << 13) | 0x7F800000U);
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(value) | ((bits & 0x8000U) << 16));
}

float fromBrainFloat(std::uint32_t bits) {
    return std::bit_cast<float>(bits << 16);
}

/// An eight-bit float without infinities, in which one pattern of bits (or it and its negative) means NaN.
template <int MantissaBits, int Bias, unsigned NanMask, unsigned NanBits>
float fromFloat8(std::uint8_t bits) {
    if ((bits & NanMask) == NanBits)
        return notANumber;
    const int exponent = (bits & 0x7F) >> MantissaBits;
    const int mantissa = (bits & ((1 << MantissaBits) - 1)) | (exponent > 0 ? 1 << MantissaBits : 0);
    const float value = std::ldexp(static_cast<float>(mantissa), (exponent > 0 ? exponent : 1) - Bias - MantissaBits);
    return bits & 0x80 ? -value : value;
}

template <typename Stored, typename Number, typename Decode = std::identity>
void decodeAs(const std::byte* elements, std::span<Number> out, Decode decode = {}) {
    for (Number& number : out) {
        Stored stored;
        std::memcpy(&stored, elements, sizeof stored);
        number = static_cast<Number>(decode(stored));
        elements += sizeof stored;
    }
}

template <typename Number>
void decode(DType dtype, const std::byte* in, std::span<Number> out) {
    const auto magnitude = [](auto parts) { return std::hypot(double{parts[0]}, double{parts[1]}); };
    switch (dtype) {
    case DType::Bool:
        return decodeAs<std::uint8_t>(in, out, [](auto bits) { return bits != 0; });
    case DType::Int8:
    case DType::QInt8:
        return decodeAs<std::int8_t>(in, out);
    case DType::Int16:
        return decodeAs<std::int16_t>(in, out);
    case DType::Int32:
    case DType::QInt32:
        return decodeAs<std::int32_t>(in, out);
    case DType::Int64:
        return decodeAs<std::int64_t>(in, out);
    case DType::UInt16:
    case DType::Bits16:
        return decodeAs<std::uint16_t>(in, out);
    case DType::UInt32:
        return decodeAs<std::uint32_t>(in, out);
    case DType::UInt64:
        return decodeAs<std::uint64_t>(in, out);
    case DType::Float16:
        return decodeAs<std::uint16_t>(in, out, [](auto bits) { return fromHalf(bits); });
    case DType::BFloat16:
        return decodeAs<std::uint16_t>(in, out, [](auto bits) { return fromBrainFloat(bits); });
    case DType::Float32:
        return decodeAs<float>(in, out);
    case DType::Float64:
        return decodeAs<double>(in, out);
    case DType::Complex32:
        return decodeAs<std::array<std::uint16_t, 2>>(
            in, out, [](auto parts) { return std::hypot(fromHalf(parts[0]), fromHalf(parts[1])); });
    case DType::BComplex32:
        return decodeAs<std::array<std::uint16_t, 2>>(
            in, out, [](auto parts) { return std::hypot(fromBrainFloat(parts[0]), fromBrainFloat(parts[1])); });
    case DType::Complex64:
        return decodeAs<std::array<float, 2>>(in, out, magnitude);
    case DType::Complex128:
        return decodeAs<std::array<double, 2>>(in, out, magnitude);
    case DType::Float8E4M3FN:
        return decodeAs<std::uint8_t>(in, out, fromFloat8<3, 7, 0x7F, 0x7F>);
    case DType::Float8E4M3FNUZ:
        return decodeAs<std::uint8_t>(in, out, fromFloat8<3, 8, 0xFF, 0x80>);
    case DType::Float8E5M2FNUZ:
        return decodeAs<std::uint8_t>(in, out, fromFloat8<2, 16, 0xFF, 0x80>);
    case DType::Float8E5M2:
        return decodeAs<std::uint8_t>(in, out, [](auto bits) { return fromHalf(bits << 8); });
    case DType::Float8E8M0FNU:
        return decodeAs<std::uint8_t>(in, out,
                                      [](int bits) { return bits == 0xFF ? notANumber : std::ldexp(1.F, bits - 127); });
    default:
        return decodeAs<std::uint8_t>(in, out);
    }
}

} // namespace

void decodeElements(DType dtype, const std::byte* elements, std::span<float> out) {
    decode(dtype, elements, out);
}

void decodeElements(DType dtype, const std::byte* elements, std::span<double> out) {
    decode(dtype, elements, out);
}

} // namespace cairn
