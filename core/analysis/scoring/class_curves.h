#pragma once

#include "core/analysis/evaluation.h"

namespace cairn {

/// What follows if a class is said from this probability on.
struct OperatingPoint {
    double threshold = 0;
    double recall = 0;
    double falsePositiveRate = 0;
    double precision = 0;
};

/// The rows that were given a like probability of the class.
struct CalibrationBin {
    double probability = 0;
    /// Of those rows, the ones that have the class.
    double share = 0;
    std::int64_t rows = 0;
};

/// One class against the rest.
struct ClassCurves {
    /// From the highest threshold down, thinned to about a thousand. Empty unless the rows have that class and another.
    std::vector<OperatingPoint> points;
    /// Ten equal stretches of probability, less the empty ones.
    std::vector<CalibrationBin> calibration;
};

ClassCurves curvesOf(const Evaluation& evaluation, std::int64_t label);

/// The area under the precision-recall curve, in steps. `influence` is as for areaUnderRoc().
double averagePrecision(const Evaluation& evaluation, std::int64_t label, std::vector<double>& influence);

} // namespace cairn
