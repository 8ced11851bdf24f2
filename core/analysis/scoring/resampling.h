#pragma once

#include "core/base/bounds.h"
#include "core/data/selection.h"
#include "core/train/metrics.h"

namespace cairn {

/// A score with its 95% interval.
struct Estimate {
    double value = notMeasured;
    double low = notMeasured;
    double high = notMeasured;
    /// The score on each resampling of the rows.
    std::vector<double> replicates;

    bool excludesZero() const { return low > 0 || high < 0; }
};

/// How many standard errors make a 95% interval, by Student's t.
double errorsForInterval(double degreesOfFreedom);

/// A bootstrap of some rows, which draws whole subjects, copies or blocks of time where the split heeds them. The same
/// rows always get the same draws, so two models' replicates pair up.
class Resampling {
public:
    /// `targets` settle the length of a block of time.
    Resampling(const Selection& rows, std::span<const double> targets);

    /// The score that `combine` makes of the sums over the rows of each of `terms`, after the count of the rows.
    Estimate estimate(std::initializer_list<std::span<const double>> terms,
                      const std::function<double(std::span<const double>)>& combine, const Bounds& bounds = {}) const;
    Estimate mean(std::span<const double> values, const Bounds& bounds = {}) const;
    /// The second less the first.
    Estimate gap(const Estimate& first, const Estimate& second) const;

    /// How many things are drawn that tell something apart from each other.
    std::int64_t units() const { return m_units; }
    /// "575 rows", "20 groups of rows", "6 blocks of time"
    const std::string& description() const { return m_description; }

private:
    Estimate withInterval(Estimate estimate, const Bounds& bounds) const;

    std::int64_t m_units = 0;
    std::string m_description;
    /// Many units are pooled at random into fewer, which keeps the spread and bounds the work.
    std::size_t m_pools = 0;
    std::vector<std::uint16_t> m_poolOfRow;
    /// For each pool, how often each replicate draws it.
    std::vector<std::uint8_t> m_draws;
};

} // namespace cairn
