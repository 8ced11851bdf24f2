#pragma once

#include "core/analysis/interpretation/first_reading.h"
#include "core/analysis/interpretation/reading_search.h"

// Puts into words what a search has found. Each of these needs an Interpretation that has its evidence.
namespace cairn {

/// "network: Tanh as the activation; scaling: x/255 alone"
std::string changesBetween(const ByAspect<Choice>& from, const ByAspect<Choice>& to, const Dataset& data);

/// Says of each aspect how certain it is, and what is in doubt.
void addParts(Interpretation& found, const FirstReading& first, const Reading& chosen,
              const std::vector<Reading>& ties);

/// The rivals that differ from the choice in one aspect, or are the better fit; of those, the ones that got furthest.
void addRivals(Interpretation& found, std::vector<Tried> tried, const Reading& chosen, const Reading& better);

/// Offers the user's experiment with the changes that lead to a better reading.
void addOffer(Interpretation& found, const Interpretation& better, const std::string& changes, Experiment given);

} // namespace cairn
