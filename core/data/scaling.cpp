#include "core/data/scaling.h"

#include "core/base/error.h"
#include "core/base/value_lists.h"

namespace cairn {

std::vector<Scaling> scalingsFrom(const Value& stored) {
    const std::vector<double> means = numbersIn(stored.at("mean"));
    const std::vector<double> deviations = numbersIn(stored.at("std"));
    if (means.size() != deviations.size())
        throw Error("There must be as many means as deviations.");
    return mapped(rowsInOrder(std::ssize(means)), [&](std::int64_t at) { return Scaling{means[at], deviations[at]}; });
}

Value toValue(const Bounds& bounds) {
    return Value::list({bounds.least, bounds.most});
}

Bounds boundsFrom(const Value& stored) {
    const std::vector<double> ends = numbersIn(stored);
    if (ends.size() != 2)
        throw Error("A range must have two ends.");
    return {ends[0], ends[1]};
}

} // namespace cairn
