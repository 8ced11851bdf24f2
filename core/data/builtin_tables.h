#pragma once

#include "core/data/table.h"

namespace cairn {

// Generated tables. Stored runs check their fingerprints, so their values must never change. The last column of
// each is its target.

/// 2,875 houses and their prices, noisy enough that a small network soon overfits.
Table generateListings();

// Each of these is 500 points in a plane, in two classes.
Table generateSpirals();
Table generateMoons();
Table generateCircles();

} // namespace cairn
