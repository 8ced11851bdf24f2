#include "core/checkpoint/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cairn {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Blocks are small enough to stay in the processor's nearest cache.
void forEachBlock(const Array& array, const Progress& progress, const std::function<void(std::span<double>)>& take) {
    constexpr std::int64_t blockSize = 2048;
    constexpr std::int64_t reportEvery = 256 * blockSize;
    const std::int64_t total = array.size();
    std::vector<double> buffer(std::min(blockSize, total));
    for (std::int64_t first = 0; first < total; first += blockSize) {
        if (first % reportEvery == 0)
            progress.update(first, total);
        const std::span block = std::span(buffer).first(std::min(blockSize, total - first));
        array.read(first, block);
        take(block);
    }
}

/// Merged block by block, which keeps its precision where a plain sum of squares would cancel.
struct Moments {
    double count = 0;
    double mean = 0;
    double squares = 0;

    void add(std::span<const double> block) {
        const auto added = static_cast<double>(block.size());
        const double blockMean = std::reduce(block.begin(), block.end()) / added;
        squares += std::transform_reduce(block.begin(), block.end(), 0.0, std::plus(),
                                         [&](double value) { return (value - blockMean) * (value - blockMean); });
        const double shift = blockMean - mean;
        const double share = added / (count + added);
        squares += count * share * shift * shift;
        mean += shift * share;
        count += added;
    }
};

} // namespace

Statistics statisticsOf(const Array& array, const Progress& progress) {
    Statistics result{.count = array.size()};
    Moments moments;
    forEachBlock(array, progress, [&](std::span<double> block) {
        double low = infinity;
        double high = -infinity;
        std::int64_t zeros = 0;
        std::size_t finite = 0;
        for (const double value : block) {
            if (!std::isfinite(value)) [[unlikely]] {
                ++(std::isnan(value) ? result.nans : result.infinities);
                continue;
            }
            low = std::min(low, value);
            high = std::max(high, value);
            zeros += value == 0;
            block[finite++] = value;
        }
        if (finite > 0) {
            result.min = std::fmin(result.min, low);
            result.max = std::fmax(result.max, high);
            result.zeros += zeros;
            moments.add(block.first(finite));
        }
    });
    if (moments.count > 0) {
        result.mean = moments.mean;
        result.deviation = std::sqrt(moments.squares / std::max(1.0, moments.count - 1));
    }
    return result;
}

std::vector<std::int64_t> histogramOf(const Array& array, double low, double high, int bins, const Progress& progress) {
    std::vector<std::int64_t> counts(std::max(bins, 0));
    if (counts.empty())
        return counts;
    // Halved, so that the widest range of doubles does not overflow.
    const double halfRange = high / 2 - low / 2;
    forEachBlock(array, progress, [&](std::span<const double> block) {
        for (const double value : block)
            if (value >= low && value <= high) {
                const double position = (value / 2 - low / 2) / halfRange * bins;
                ++counts[std::isnan(position) ? bins / 2 : std::min(static_cast<int>(position), bins - 1)];
            }
    });
    return counts;
}

} // namespace cairn
