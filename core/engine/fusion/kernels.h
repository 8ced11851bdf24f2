#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace cairn {

/// Where row i of a matrix begins: at `offsets[i]` if there is such a table, and otherwise at `i * stride`.
struct RowIndex {
    std::int64_t stride = 0;
    const std::int64_t* offsets = nullptr;

    std::int64_t operator[](std::int64_t row) const { return offsets ? offsets[row] : row * stride; }
};

/// What becomes of each sum of a product as it is stored, in this order.
struct Epilogue {
    bool accumulate = false;
    /// One for each column.
    const float* bias = nullptr;
    bool rectify = false;
    /// Laid out as the result. Where it is not above 0, the result is 0: the backward pass of ReLU.
    const float* gate = nullptr;
};

/// C = A B. A row of A is `depth` values that lie `step` apart or, with `segments`, several such runs. That is
/// enough to read A transposed, or as the patches of an image.
struct Product {
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::int64_t depth = 0;
    const float* a = nullptr;
    RowIndex aRows;
    std::int64_t step = 1;
    const float* b = nullptr;
    std::int64_t bStride = 0;
    float* c = nullptr;
    RowIndex cRows;
    Epilogue epilogue;
    std::span<const std::int64_t> segments;
    /// What the caller will read next, to be brought into the cache meanwhile.
    std::array<std::span<const float>, 2> upcoming;
};

/// One step of SGD or Adam, over parameters and state that are laid out alike.
struct UpdateStep {
    bool isAdam = false;
    float rate = 0;
    /// Added to the gradient, times the parameter.
    float decay = 0;
    /// Multiplies the parameter first, as AdamW does.
    float shrink = 1;
    /// Each moment keeps this much of itself, and takes that much of the gradient or its square.
    float keepFirst = 0;
    float takeFirst = 1;
    float keepSecond = 0;
    float takeSecond = 0;
    float secondCorrection = 1;
    float epsilon = 0;
    /// Nesterov's momentum, or 0.
    float lookAhead = 0;
    float* parameters = nullptr;
    /// Null for SGD without momentum.
    float* first = nullptr;
    float* second = nullptr;
};

/// A max pool over one channels-last image. `window` holds the offset of each tap, and `corners` that of each window.
struct Pooling {
    std::int64_t channels = 0;
    std::span<const std::int64_t> window;
    std::span<const std::int64_t> corners;
};

/// The winner of a pooled value that ReLU has cut off, which therefore passes no gradient back.
constexpr std::int32_t noWinner = -1;

struct SparseTerm {
    std::int32_t offset;
    float factor;
};

/// Adds multiples of patches of `source` to the patch at `target`. A patch is `segments` runs of `length` values.
struct SparseSum {
    std::int64_t segments = 0;
    std::int64_t length = 0;
    const float* source = nullptr;
    std::int64_t sourceStride = 0;
    std::int64_t targetStride = 0;
};

/// Rows of channels, seen from a centre for each channel.
struct Centred {
    const float* values = nullptr;
    const float* centre = nullptr;
    std::int64_t rows = 0;
    std::int64_t channels = 0;
};

/// For each channel: centred value * `scale` + `shift`, plus `other` * `otherScale` if there is another matrix.
struct ChannelMap {
    const float* scale = nullptr;
    const float* shift = nullptr;
    const float* other = nullptr;
    const float* otherScale = nullptr;
    bool rectify = false;
};

/// Each is written once, and compiled for every width of vector.
struct Kernels {
    const char* instructions;
    std::int64_t lanes;
    void (*multiply)(const Product&);
    /// C = A Bᵀ, for plain matrices with a step of 1.
    void (*multiplyTransposed)(const Product&);
    void (*transpose)(const float* from, std::int64_t fromStride, std::int64_t rows, std::int64_t columns, float* to,
                      std::int64_t toStride);
    /// Passes `rows` contiguous rows of `from` through the epilogue into `to`, which may be the same.
    void (*applyEpilogue)(const float* from, float* to, std::int64_t rows, std::int64_t columns, const Epilogue&);
    void (*update)(const UpdateStep&, std::int64_t offset, std::span<const float> gradients);
    /// With `rectify`, ReLU follows. A winner is a position in the window.
    void (*pool)(const Pooling&, const float* image, bool rectify, float* pooled, std::int32_t* winners);
    /// Adds each gradient to its winner's place in `image`.
    void (*unpool)(const Pooling&, const float* gradients, const std::int32_t* winners, float* image);
    void (*addSparse)(const SparseSum&, std::span<const SparseTerm> terms, float* target);
    /// Adds each channel's sum of `factors`, and then each one's sum of factor times centred value, to `sums`.
    /// Without factors, the centred values stand in for them.
    void (*addMoments)(const Centred&, const float* factors, float* sums);
    /// `to` may be the map's other matrix.
    void (*mapChannels)(const Centred&, const ChannelMap&, float* to);
};

/// Null where the processor has neither AVX2 nor AVX-512, or the build has no fusion.
const Kernels* fastKernels();

} // namespace cairn
