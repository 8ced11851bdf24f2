// Part of kernels.cpp, which includes it once for each instruction set.
// NOLINTBEGIN(misc-definitions-in-headers)

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> floats;
using Vector = hn::Vec<hn::ScalableTag<float>>;
constexpr std::int64_t lanes = hn::MaxLanes(floats);
constexpr bool hasManyRegisters = lanes == 16;

/// The first `count` lanes, or all if there are no fewer; the others are 0.
HWY_INLINE Vector load(const float* from, std::int64_t count = lanes) {
    return count >= lanes ? hn::LoadU(floats, from) : hn::MaskedLoad(hn::FirstN(floats, count), floats, from);
}

HWY_INLINE void store(Vector value, float* to, std::int64_t count = lanes) {
    if (count >= lanes)
        hn::StoreU(value, floats, to);
    else
        hn::BlendedStore(value, hn::FirstN(floats, count), floats, to);
}

HWY_INLINE Vector all(float value) {
    return hn::Set(floats, value);
}

/// Unlike a maximum, this lets NaN through, so that divergence shows.
HWY_INLINE Vector rectified(Vector value) {
    return hn::IfThenZeroElse(value < all(0), value);
}

/// Stores up to a vector of sums at `base + offset`.
HWY_INLINE void finishInto(Vector sum, const Epilogue& epilogue, float* base, std::int64_t offset, std::int64_t column,
                           std::int64_t count) {
    if (epilogue.accumulate)
        sum = sum + load(base + offset, count);
    if (epilogue.bias)
        sum = sum + load(epilogue.bias + column, count);
    if (epilogue.rectify)
        sum = rectified(sum);
    if (epilogue.gate)
        sum = hn::IfThenZeroElse(load(epilogue.gate + offset, count) <= all(0), sum);
    store(sum, base + offset, count);
}

void applyEpilogue(const float* from, float* to, std::int64_t rows, std::int64_t columns, const Epilogue& given) {
    const Epilogue epilogue = given;
    for (std::int64_t start = 0; start < rows * columns; start += columns)
        for (std::int64_t column = 0; column < columns; column += lanes)
            finishInto(load(from + start + column, columns - column), epilogue, to, start + column, column,
                       columns - column);
}

// NOLINTEND(misc-definitions-in-headers)
