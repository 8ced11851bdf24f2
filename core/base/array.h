#pragma once

#include "core/base/bytes.h"
#include "core/base/dtype.h"
#include "core/base/shape.h"

namespace cairn {

/// A read-only tensor in host memory or in a mapped file, free of LibTorch. Copies share the bytes.
class Array {
public:
    Array() = default;
    /// Row-major. Throws an Error unless `storage` holds every element.
    Array(DType dtype, Shape shape, Bytes storage);
    /// A strided view; strides and offset count elements. Throws an Error if it reaches outside `storage`.
    Array(DType dtype, Shape shape, Shape strides, std::int64_t offset, Bytes storage);
    static Array ofFloats(Shape shape, std::vector<float> values);

    DType dtype() const { return m_dtype; }
    const Shape& shape() const { return m_shape; }
    std::int64_t size() const { return elementCount(m_shape); }

    /// The elements in row-major order, copied only if they do not already lie so. May be unaligned.
    Bytes contiguousBytes() const;
    /// Converts `out.size()` elements, from position `first` in row-major order. Complex values give their magnitude.
    void read(std::int64_t first, std::span<double> out) const;
    /// Every element, rounded as PyTorch's `.float()` does.
    std::vector<float> floats() const;

    /// The same dtype, shape and bits.
    bool operator==(const Array& other) const;

private:
    DType m_dtype = DType::Float32;
    Shape m_shape{0};
    Shape m_strides{1};
    std::int64_t m_offset = 0;
    Bytes m_storage;
};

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
