#pragma once

#include "core/base/bytes.h"
#include "core/base/dtype.h"
#include "core/base/shape.h"

#include <functional>

namespace cairn {

/// What the integers of a quantized tensor stand for: (integer - zero point) * scale.
struct Quantization {
    /// The dimension with a scale and a zero point for each index. Without it, one pair serves the whole tensor.
    std::optional<std::int64_t> axis;
    std::vector<double> scales;
    std::vector<std::int64_t> zeroPoints;

    bool operator==(const Quantization&) const = default;
};

/// A read-only tensor in host memory or in a mapped file, free of LibTorch. Copies share the bytes.
class Array {
public:
    Array() = default;
    /// Row-major. Throws an Error unless `storage` holds every element.
    Array(DType dtype, Shape shape, Bytes storage);
    /// A strided view; strides and offset count elements. Throws an Error if it reaches outside `storage`.
    Array(DType dtype, Shape shape, Shape strides, std::int64_t offset, Bytes storage);
    static Array ofFloats(Shape shape, std::vector<float> values);
    /// The same integers, which then read as the numbers they stand for. Throws an Error if the counts do not fit.
    Array quantized(Quantization quantization) const;

    DType dtype() const { return m_dtype; }
    const Shape& shape() const { return m_shape; }
    std::int64_t size() const { return elementCount(m_shape); }
    std::int64_t byteSize() const { return size() * static_cast<std::int64_t>(dtypeSize(m_dtype)); }
    /// Null for an ordinary tensor.
    const Quantization* quantization() const { return m_quantization.get(); }

    const Bytes& storage() const { return m_storage; }
    const Shape& strides() const { return m_strides; }
    std::int64_t offset() const { return m_offset; }
    /// The stretch of the storage from its first element to its last.
    std::span<const std::byte> extent() const;

    bool isContiguous() const;
    /// The elements in row-major order, copied only if they do not already lie so. May be unaligned,
    /// and may lie in a mapped file: see Bytes::guard().
    Bytes contiguousBytes() const;
    /// The same bytes piece by piece, so that a large strided tensor is never copied whole.
    void streamBytes(const std::function<void(std::span<const std::byte>)>& take) const;
    /// Converts `out.size()` elements, from position `first` in row-major order. Complex values give their magnitude.
    void read(std::int64_t first, std::span<double> out) const;
    /// Every element, rounded as PyTorch's `.float()` does.
    std::vector<float> floats() const;

    /// The same dtype, shape and bits.
    bool operator==(const Array& other) const;

private:
    Bytes bytesOf(std::int64_t first, std::int64_t count) const;
    template <typename Number>
    void convert(std::int64_t first, std::span<Number> out) const;

    DType m_dtype = DType::Float32;
    Shape m_shape{0};
    Shape m_strides{1};
    std::int64_t m_offset = 0;
    Bytes m_storage;
    std::shared_ptr<const Quantization> m_quantization;
};

/// In elements. Throws an Error where elementCount() does.
Shape rowMajorStrides(const Shape& shape);

struct NamedArray {
    std::string name;
    Array array;

    bool operator==(const NamedArray&) const = default;
};

/// Tensors by key, in order, as `Module.state_dict()` gives them.
using StateDict = std::vector<NamedArray>;

/// Null if there is no such key.
const Array* findArray(const StateDict& state, std::string_view name);

} // namespace cairn
