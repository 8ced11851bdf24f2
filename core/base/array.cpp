#include "core/base/array.h"

#include "core/base/elements.h"
#include "core/base/error.h"

#include <algorithm>
#include <cstring>
#include <limits>

namespace cairn {
namespace {

constexpr std::int64_t elementsInPiece = 1 << 18;

/// How many elements of storage a view needs; nothing if that is absurd.
std::optional<std::int64_t> reachOf(const Shape& shape, const Shape& strides, std::int64_t offset) {
    std::int64_t reach = 1;
    if (offset < 0 || __builtin_add_overflow(reach, offset, &reach))
        return {};
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        std::int64_t span = 0;
        if (strides[axis] < 0 || __builtin_mul_overflow(shape[axis] - 1, strides[axis], &span) ||
            __builtin_add_overflow(reach, span, &reach))
            return {};
    }
    return reach;
}

/// Elements that follow one another along the last dimension.
struct Run {
    const std::byte* from;
    std::byte* to;
    std::int64_t length;
};

/// In a transposed tensor, this many neighbouring runs share their cache lines.
constexpr std::size_t runsAtOnce = 16;

void copyRuns(const std::vector<Run>& runs, std::int64_t stride, auto width) {
    constexpr std::int64_t block = 16;
    const std::int64_t longest = std::ranges::max(runs, {}, &Run::length).length;
    for (std::int64_t first = 0; first < longest; first += block)
        for (const Run run : runs)
            for (std::int64_t step = first; step < std::min(run.length, first + block); ++step)
                std::memcpy(run.to + step * width, run.from + step * stride * width, width);
}

} // namespace

Shape rowMajorStrides(const Shape& shape) {
    Shape sizes = shape;
    std::ranges::replace(sizes, 0, 1);
    std::int64_t stride = elementCount(sizes);
    for (std::int64_t& size : sizes)
        size = stride /= size;
    return sizes;
}

Array::Array(DType dtype, Shape shape, Bytes storage) {
    Shape strides = rowMajorStrides(shape);
    *this = Array(dtype, std::move(shape), std::move(strides), 0, std::move(storage));
}

Array::Array(DType dtype, Shape shape, Shape strides, std::int64_t offset, Bytes storage)
    : m_dtype(dtype),
      m_shape(std::move(shape)),
      m_strides(std::move(strides)),
      m_offset(offset),
      m_storage(std::move(storage)) {
    const auto width = static_cast<std::int64_t>(dtypeSize(dtype));
    const auto available = static_cast<std::int64_t>(m_storage.size()) / width;
    if (m_strides.size() != m_shape.size() || size() > std::numeric_limits<std::int64_t>::max() / width)
        throw Error("No tensor can have the shape ", formatShape(m_shape), " and the strides ", formatShape(m_strides),
                    '.');
    if (size() > 0 && reachOf(m_shape, m_strides, offset).value_or(available + 1) > available)
        throw Error("A ", dtypeName(dtype), " tensor of shape ", formatShape(m_shape), ", strides ",
                    formatShape(m_strides), " and offset ", offset, " reaches outside its storage of ",
                    counted(available, "element"), '.');
}

Array Array::ofFloats(Shape shape, std::vector<float> values) {
    return {DType::Float32, std::move(shape), Bytes::own(std::move(values))};
}

Array Array::quantized(Quantization quantization) const {
    const std::optional<std::int64_t> axis = quantization.axis;
    const std::int64_t needed = !axis ? 1 : *axis >= 0 && *axis < std::ssize(m_shape) ? m_shape[*axis] : -1;
    if (std::ssize(quantization.scales) != needed || std::ssize(quantization.zeroPoints) != needed)
        throw Error("The scales and zero points of a quantized tensor do not fit its shape ", formatShape(m_shape),
                    '.');
    Array result = *this;
    result.m_quantization = std::make_shared<const Quantization>(std::move(quantization));
    return result;
}

std::span<const std::byte> Array::extent() const {
    if (size() == 0)
        return {};
    const std::size_t width = dtypeSize(m_dtype);
    return m_storage.span().subspan(m_offset * width, reachOf(m_shape, m_strides, 0).value_or(0) * width);
}

bool Array::isContiguous() const {
    if (size() == 0)
        return true;
    std::int64_t expected = 1;
    for (std::size_t axis = m_shape.size(); axis-- > 0; expected *= m_shape[axis])
        if (m_shape[axis] != 1 && m_strides[axis] != expected)
            return false;
    return true;
}

Bytes Array::bytesOf(std::int64_t first, std::int64_t count) const {
    if (count == 0)
        return {};
    const std::size_t width = dtypeSize(m_dtype);
    if (isContiguous())
        return m_storage.slice((m_offset + first) * width, count * width);

    std::vector<std::byte> gathered(count * width);
    std::vector<Run> runs;
    for (std::int64_t position = first; position < first + count;) {
        std::int64_t start = m_offset;
        for (std::int64_t axis = std::ssize(m_shape) - 1, rest = position; axis >= 0; rest /= m_shape[axis--])
            start += rest % m_shape[axis] * m_strides[axis];
        const std::int64_t length = std::min(m_shape.back() - position % m_shape.back(), first + count - position);
        runs.push_back({m_storage.data() + start * width, gathered.data() + (position - first) * width, length});
        position += length;
        if (runs.size() < runsAtOnce && position < first + count)
            continue;
        // With its width known, the usual element is one move and not a call.
        if (width == sizeof(float))
            copyRuns(runs, m_strides.back(), std::integral_constant<std::size_t, sizeof(float)>());
        else
            copyRuns(runs, m_strides.back(), width);
        runs.clear();
    }
    return Bytes::own(std::move(gathered));
}

Bytes Array::contiguousBytes() const {
    return bytesOf(0, size());
}

void Array::streamBytes(const std::function<void(std::span<const std::byte>)>& take) const {
    m_storage.guard([&] {
        for (std::int64_t first = 0, total = size(); first < total; first += elementsInPiece)
            take(bytesOf(first, std::min(elementsInPiece, total - first)).span());
    });
}

template <typename Number>
void Array::convert(std::int64_t first, std::span<Number> out) const {
    if (first < 0 || first > size() - std::ssize(out))
        throw Error("Cannot read ", counted(std::ssize(out), "element"), " from position ", first,
                    " of a tensor of shape ", formatShape(m_shape), '.');
    m_storage.guard([&] { decodeElements(m_dtype, bytesOf(first, std::ssize(out)).data(), out); });
    if (!m_quantization || out.empty())
        return;
    const auto& [axis, scales, zeroPoints] = *m_quantization;
    const std::int64_t period = axis ? rowMajorStrides(m_shape)[*axis] : 1;
    for (Number& number : out) {
        const std::size_t channel = first++ / period % std::ssize(scales);
        number = (number - static_cast<Number>(zeroPoints[channel])) * static_cast<Number>(scales[channel]);
    }
}

void Array::read(std::int64_t first, std::span<double> out) const {
    convert(first, out);
}

std::vector<float> Array::floats() const {
    std::vector<float> values(size());
    convert(0, std::span(values));
    return values;
}

bool Array::operator==(const Array& other) const {
    const bool sameScales = m_quantization && other.m_quantization ? *m_quantization == *other.m_quantization
                                                                   : m_quantization == other.m_quantization;
    if (m_dtype != other.m_dtype || m_shape != other.m_shape || !sameScales)
        return false;
    bool same = true;
    const auto compare = [&] {
        for (std::int64_t first = 0, total = size(); same && first < total; first += elementsInPiece) {
            const std::int64_t count = std::min(elementsInPiece, total - first);
            same = bytesOf(first, count).text() == other.bytesOf(first, count).text();
        }
    };
    m_storage.guard([&] { other.m_storage.guard(compare); });
    return same;
}

const Array* findArray(const StateDict& state, std::string_view name) {
    const auto found = std::ranges::find(state, name, &NamedArray::name);
    return found == state.end() ? nullptr : &found->array;
}

} // namespace cairn
