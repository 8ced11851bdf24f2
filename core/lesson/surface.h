#pragma once

#include "core/analysis/loading/loaded_model.h"

namespace cairn {

/// What a network with two inputs does all over the plane. Grids go row by row, from the bottom.
struct Surface {
    /// The grids reach this far from 0, in scaled inputs.
    static constexpr double reach = 2.6;
    static constexpr int side = 96;
    static constexpr int unitSide = 24;

    /// From -1 to 1: the second class's lead over the first, the scaled prediction, or the class spread over that
    /// range.
    std::vector<float> decision;
    /// For each hidden layer, the grid of each of its units.
    std::vector<std::vector<std::vector<float>>> layers;
};

Surface surfaceOf(const LoadedModel& model, bool withUnits);
/// A fit target on the scale of Surface::decision.
float shadeOfTarget(const Preprocessing& preprocessing, float target);

} // namespace cairn
