// Part of kernels.cpp, which includes it once for each instruction set.
// NOLINTBEGIN(misc-definitions-in-headers)

void addMoments(const Centred& given, const float* factors, float* sums) {
    // Summing a block apart keeps rounding small, and the block in the cache from one channel to the next.
    constexpr std::int64_t rowsInBlock = 64;
    const Centred matrix = given;
    for (std::int64_t first = 0; first < matrix.rows; first += rowsInBlock) {
        const std::int64_t end = std::min(matrix.rows, first + rowsInBlock) * matrix.channels;
        for (std::int64_t channel = 0; channel < matrix.channels; channel += lanes) {
            const std::int64_t count = matrix.channels - channel;
            const Vector centre = load(matrix.centre + channel, count);
            Vector sum = all(0);
            Vector product = all(0);
            for (std::int64_t at = first * matrix.channels + channel; at < end; at += matrix.channels) {
                const Vector value = load(matrix.values + at, count) - centre;
                const Vector factor = factors ? load(factors + at, count) : value;
                sum = sum + factor;
                product = hn::MulAdd(factor, value, product);
            }
            finishInto(sum, {.accumulate = true}, sums, channel, 0, count);
            finishInto(product, {.accumulate = true}, sums, matrix.channels + channel, 0, count);
        }
    }
}

void mapChannels(const Centred& given, const ChannelMap& givenMap, float* to) {
    const Centred matrix = given;
    const ChannelMap map = givenMap;
    for (std::int64_t start = 0; start < matrix.rows * matrix.channels; start += matrix.channels) {
        for (std::int64_t channel = 0, at = start; channel < matrix.channels; channel += lanes, at += lanes) {
            const std::int64_t count = matrix.channels - channel;
            Vector value = hn::MulAdd(load(matrix.values + at, count) - load(matrix.centre + channel, count),
                                      load(map.scale + channel, count), load(map.shift + channel, count));
            if (map.other)
                value = hn::MulAdd(load(map.other + at, count), load(map.otherScale + channel, count), value);
            store(map.rectify ? rectified(value) : value, to + at, count);
        }
    }
}

// NOLINTEND(misc-definitions-in-headers)
