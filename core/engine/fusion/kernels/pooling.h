// Part of kernels.cpp, which includes it once for each instruction set.
// NOLINTBEGIN(misc-definitions-in-headers)

constexpr hn::ScalableTag<std::int32_t> integers;

/// A whole number in every lane of a vector of floats, which only ever moves it.
HWY_INLINE Vector tagged(std::int32_t number) {
    return hn::BitCast(floats, hn::Set(integers, number));
}

void pool(const Pooling& given, const float* image, bool rectify, float* pooled, std::int32_t* winners) {
    const Pooling pooling = given;
    for (const std::int64_t corner : pooling.corners) {
        for (std::int64_t channel = 0; channel < pooling.channels; channel += lanes) {
            const std::int64_t count = pooling.channels - channel;
            const float* const first = image + corner + channel;
            Vector best = rectify ? all(0) : load(first, count);
            Vector winner = tagged(rectify ? noWinner : 0);
            for (std::size_t tap = 0; tap < pooling.window.size(); ++tap) {
                const Vector value = load(first + pooling.window[tap], count);
                const auto wins = hn::Or(value > best, hn::IsNaN(value));
                best = hn::IfThenElse(wins, value, best);
                winner = hn::IfThenElse(wins, tagged(static_cast<std::int32_t>(tap)), winner);
            }
            store(best, pooled + channel, count);
            if (winners)
                store(winner, reinterpret_cast<float*>(winners + channel), count);
        }
        pooled += pooling.channels;
        winners += winners ? pooling.channels : 0;
    }
}

void unpool(const Pooling& given, const float* gradients, const std::int32_t* winners, float* image) {
    const Pooling pooling = given;
    for (const std::int64_t corner : pooling.corners) {
        for (std::int64_t channel = 0; channel < pooling.channels; channel += lanes) {
            const std::int64_t count = pooling.channels - channel;
            const Vector gradient = load(gradients + channel, count);
            const auto winner = hn::BitCast(integers, load(reinterpret_cast<const float*>(winners + channel), count));
            for (std::size_t tap = 0; tap < pooling.window.size(); ++tap) {
                const auto won = hn::RebindMask(floats, winner == hn::Set(integers, static_cast<std::int32_t>(tap)));
                float* const place = image + corner + pooling.window[tap] + channel;
                store(load(place, count) + hn::IfThenElseZero(won, gradient), place, count);
            }
        }
        gradients += pooling.channels;
        winners += pooling.channels;
    }
}

constexpr std::int64_t sparseSegments = 3;
constexpr std::int64_t sparseVectors = hasManyRegisters ? 6 : 4;

template <int Segments, int Vectors, bool Ragged>
void addSparseTile(const SparseSum& sum, std::span<const SparseTerm> terms, const float* source, float* target) {
    const std::int64_t sourceStride = sum.sourceStride;
    const std::int64_t targetStride = sum.targetStride;
    const std::int64_t last = Ragged ? sum.length % lanes : lanes;
    Vector sums[Segments * Vectors];
#pragma GCC unroll 18
    for (int i = 0; i < Segments * Vectors; ++i)
        sums[i] = all(0);
    for (const SparseTerm& term : terms)
#pragma GCC unroll 18
        for (int i = 0; i < Segments * Vectors; ++i)
            sums[i] = hn::MulAdd(all(term.factor),
                                 load(source + term.offset + i / Vectors * sourceStride + i % Vectors * lanes,
                                      i % Vectors == Vectors - 1 ? last : lanes),
                                 sums[i]);
#pragma GCC unroll 18
    for (int i = 0; i < Segments * Vectors; ++i)
        finishInto(sums[i], {.accumulate = true}, target, i / Vectors * targetStride + i % Vectors * lanes, 0,
                   i % Vectors == Vectors - 1 ? last : lanes);
}

template <std::size_t... Index>
constexpr auto listSparseTiles(std::index_sequence<Index...>) {
    return std::array{&addSparseTile<Index / sparseVectors % sparseSegments + 1, Index % sparseVectors + 1,
                                     Index >= sparseSegments * sparseVectors>...};
}

void addSparse(const SparseSum& sum, std::span<const SparseTerm> terms, float* target) {
    static constexpr auto tiles = listSparseTiles(std::make_index_sequence<2 * sparseSegments * sparseVectors>());
    for (std::int64_t segment = 0; segment < sum.segments && !terms.empty(); segment += sparseSegments) {
        const std::int64_t segments = std::min(sparseSegments, sum.segments - segment);
        for (std::int64_t at = 0; at < sum.length; at += sparseVectors * lanes) {
            const std::int64_t width = std::min(sparseVectors * lanes, sum.length - at);
            tiles[((width % lanes != 0 ? sparseSegments : 0) + segments - 1) * sparseVectors + (width - 1) / lanes](
                sum, terms, sum.source + segment * sum.sourceStride + at, target + segment * sum.targetStride + at);
        }
    }
}

// NOLINTEND(misc-definitions-in-headers)
