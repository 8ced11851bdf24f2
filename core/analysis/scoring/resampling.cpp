#include "core/analysis/scoring/resampling.h"

#include "core/base/lists.h"
#include "core/data/splitting/units.h"

#include <algorithm>

namespace cairn {
namespace {

constexpr std::size_t replicateCount = 1000;
constexpr std::int64_t mostPools = 1000;

/// The same units, numbered from 0 without gaps and in the same order.
Units renumbered(const Selection& rows) {
    if (rows.units.empty()) {
        Units each{std::vector<std::int32_t>(rows.rows.size()), std::ssize(rows.rows)};
        std::iota(each.ofRow.begin(), each.ofRow.end(), 0);
        return each;
    }
    std::vector<std::int32_t> numbers(std::ranges::max(rows.units) + 2);
    for (const std::int32_t unit : rows.units)
        numbers[unit + 1] = 1;
    std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
    return {mapped(rows.units, [&](std::int32_t unit) { return numbers[unit]; }), numbers.back()};
}

/// Twice as many moments as the target takes to forget itself, but few enough to leave five blocks.
std::int64_t blockLength(const Units& moments, std::span<const double> targets) {
    const double mean = std::reduce(targets.begin(), targets.end()) / static_cast<double>(targets.size());
    std::vector<double> series(moments.count);
    for (std::size_t row = 0; row < targets.size(); ++row)
        series[moments.ofRow[row]] += targets[row] - mean;
    const auto covariance = [&](std::int64_t lag) {
        return std::transform_reduce(series.begin() + lag, series.end(), series.begin(), 0.0);
    };
    const std::int64_t longest = std::max<std::int64_t>(1, moments.count / 5);
    const double forgotten = 0.2 * covariance(0);
    std::int64_t lag = 1;
    while (2 * lag < longest && covariance(lag) > forgotten)
        lag += 1 + lag / 4;
    return std::min<std::int64_t>(longest, std::max<std::int64_t>(2 * lag, std::llround(std::cbrt(moments.count))));
}

} // namespace

double errorsForInterval(double degreesOfFreedom) {
    // The series of Cornish and Fisher, which is within 1% from two degrees on.
    const double x = 1 / degreesOfFreedom;
    return degreesOfFreedom < 1.5 ? 12.71 : 1.96 + x * (2.372 + x * (2.823 + x * (2.556 + x * 1.59)));
}

Resampling::Resampling(const Selection& rows, std::span<const double> targets) {
    Units units = renumbered(rows);
    if (rows.inTime) {
        const std::int64_t blocks = units.count / blockLength(units, targets);
        for (std::int32_t& unit : units.ofRow)
            unit = static_cast<std::int32_t>(unit * blocks / units.count);
        units.count = blocks;
    }
    m_units = units.count;
    m_description = rows.inTime           ? counted(m_units, "block of time", "blocks of time")
                    : units.repeats() > 0 ? counted(m_units, "group of rows", "groups of rows")
                                          : counted(m_units, "row");
    m_pools = std::min(m_units, mostPools);
    m_poolOfRow = mapped(units.ofRow, [&](std::int32_t unit) {
        return static_cast<std::uint16_t>(m_units > mostPools ? scrambled(unit) % m_pools : unit);
    });
    m_draws.resize(m_pools * replicateCount);
    for (std::size_t draw = 0; draw < m_pools; ++draw)
        for (std::size_t replicate = 0; replicate < replicateCount; ++replicate) {
            const std::size_t pool = (scrambled(~(draw * replicateCount + replicate)) >> 32) * m_pools >> 32;
            ++m_draws[pool * replicateCount + replicate];
        }
}

Estimate Resampling::estimate(std::initializer_list<std::span<const double>> terms,
                              const std::function<double(std::span<const double>)>& combine,
                              const Bounds& bounds) const {
    std::vector<double> totals;
    std::vector<std::vector<double>> drawn;
    const auto add = [&](std::span<const double> term) {
        std::vector<double> pooled(m_pools);
        for (std::size_t row = 0; row < m_poolOfRow.size(); ++row)
            pooled[m_poolOfRow[row]] += term.empty() ? 1 : term[row];
        totals.push_back(std::accumulate(pooled.begin(), pooled.end(), 0.0));
        double* const sums = drawn.emplace_back(replicateCount).data();
        for (std::size_t pool = 0; pool < m_pools; ++pool) {
            const std::uint8_t* const draws = m_draws.data() + pool * replicateCount;
            const double sum = pooled[pool];
#pragma omp simd
            for (std::size_t replicate = 0; replicate < replicateCount; ++replicate)
                sums[replicate] += sum * draws[replicate];
        }
    };
    add({});
    for (const std::span<const double> term : terms)
        add(term);
    Estimate result{combine(totals)};
    for (std::size_t replicate = 0; replicate < replicateCount; ++replicate) {
        for (std::size_t term = 0; term < totals.size(); ++term)
            totals[term] = drawn[term][replicate];
        result.replicates.push_back(combine(totals));
    }
    return withInterval(std::move(result), bounds);
}

Estimate Resampling::mean(std::span<const double> values, const Bounds& bounds) const {
    return estimate({values}, [](std::span<const double> sums) { return sums[1] / sums[0]; }, bounds);
}

Estimate Resampling::gap(const Estimate& first, const Estimate& second) const {
    Estimate result{.value = second.value - first.value, .replicates = second.replicates};
    std::ranges::transform(result.replicates, first.replicates, result.replicates.begin(), std::minus());
    return withInterval(std::move(result), {});
}

Estimate Resampling::withInterval(Estimate estimate, const Bounds& bounds) const {
    std::vector<double> sorted = estimate.replicates;
    std::erase_if(sorted, [](double value) { return !std::isfinite(value); });
    if (m_units < 2 || sorted.size() < replicateCount / 2 || !std::isfinite(estimate.value))
        return estimate;
    std::ranges::sort(sorted);
    // The middle 95% of a bootstrap is too narrow where it has few things to draw.
    const auto units = static_cast<double>(m_units);
    const double widening = errorsForInterval(units - 1) / errorsForInterval(INFINITY) * std::sqrt(units / (units - 1));
    const std::size_t tail = sorted.size() / 40;
    estimate.low = bounds.clamped(std::lerp(estimate.value, sorted[tail], widening));
    estimate.high = bounds.clamped(std::lerp(estimate.value, sorted[sorted.size() - 1 - tail], widening));
    return estimate;
}

} // namespace cairn
