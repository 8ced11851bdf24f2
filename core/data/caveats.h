#pragma once

#include "core/base/value.h"
#include "core/data/dataset.h"
#include "core/data/leaks.h"

namespace cairn {

/// What a reader needs beside a score on some rows, to know what it is worth.
struct ScoreContext {
    /// Each is a sentence or two about something that flatters or limits the score.
    std::vector<std::string> caveats;
    /// The one class that would be right most often, and how often; or the mean absolute error of the fit rows' median.
    std::string constantClass;
    double constantScore = 0;
    std::int64_t rows = 0;

    /// Whether an accuracy is no more than that of the constant, give or take the luck of the rows.
    bool constantMatches(double accuracy) const;
    /// The caveats, after a sentence about an accuracy that the constant matches.
    std::vector<std::string> caveatsFor(double accuracy) const;
};

ScoreContext scoreContextOf(const Dataset& data, Split split);

/// The inputs that give the target away.
std::vector<Leak> leaksAmongInputs(const Dataset& data);

/// Of the fit rows' target, in its own units.
double medianTarget(const Dataset& data);

Value toValue(const ScoreContext& context);
ScoreContext scoreContextFrom(const Value& stored);

} // namespace cairn
