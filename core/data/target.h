#pragma once

#include "core/data/preprocessing.h"
#include "core/data/selection.h"

namespace cairn {

/// The names of the classes, from the whole of the part; empty for regression. What was inferred goes into `notes`.
std::vector<std::string> findClasses(const Part& part, const DataSpec& spec, std::vector<std::string>& notes);

/// The classes in the order that data.classes gives, if it does, spelt as the data spells them. It may name more than
/// the data has. Throws an Error if it lacks one.
std::vector<std::string> orderedClasses(const std::vector<std::string>& found, std::vector<std::string> given);

/// For each row: its number, or its position among `classes`. Throws an Error for a class that is not there.
/// `respelt` is as for positionsAmong().
std::vector<double> targetValues(const Selection& selection, const std::string& target,
                                 const std::vector<std::string>& classes, bool respelt);

/// The scaling that brings a target within `reach`, which is what the network's last layer can put out.
/// `standard` is the one that gives it a mean of 0 and a deviation of 1.
Scaling scalingWithin(const Bounds& reach, const Bounds& target, const Scaling& standard);

} // namespace cairn
