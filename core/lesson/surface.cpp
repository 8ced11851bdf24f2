#include "core/lesson/surface.h"

#include <algorithm>

namespace cairn {
namespace {

Samples gridOf(std::int64_t side) {
    std::vector<float> inputs;
    const auto at = [&](std::int64_t cell) {
        return static_cast<float>(Surface::reach * (static_cast<double>(2 * cell + 1) / static_cast<double>(side) - 1));
    };
    for (std::int64_t row = 0; row < side; ++row)
        for (std::int64_t column = 0; column < side; ++column)
            inputs.insert(inputs.end(), {at(column), at(row)});
    return Samples::of({2}, std::move(inputs));
}

/// The outputs of the network's first layers, unit by unit.
std::vector<std::vector<float>> unitsAfter(const LoadedModel& model, const std::vector<Call>& layers) {
    const Objective front{Network(formatCalls(layers), {2}), model.objective.loss};
    StateDict weights = model.weights;
    std::erase_if(weights, [&](const NamedArray& tensor) {
        return std::ranges::count(front.network.entries(), tensor.name, &Entry::key) == 0;
    });
    const RowValues outputs = infer(front, weights, gridOf(Surface::unitSide), 1).outputs;
    std::vector<std::vector<float>> units(outputs.width());
    outputs.forEachRow([&](std::int64_t, std::span<const float> values) {
        for (std::size_t unit = 0; unit < units.size(); ++unit)
            units[unit].push_back(values[unit]);
    });
    return units;
}

} // namespace

float shadeOfTarget(const Preprocessing& preprocessing, float target) {
    const auto classes = static_cast<float>(preprocessing.classes.size());
    return classes > 1 ? 2 * target / (classes - 1) - 1 : std::clamp(target / 2, -1.0F, 1.0F);
}

Surface surfaceOf(const LoadedModel& model, bool withUnits) {
    const Loss& loss = model.objective.loss;
    Surface surface;
    model.infer(gridOf(Surface::side)).outputs.forEachRow([&](std::int64_t, std::span<const float> outputs) {
        surface.decision.push_back(
            loss.classes == 2
                ? 2 * loss.probabilities(outputs)[1] - 1
                : shadeOfTarget(model.preprocessing,
                                loss.classes == 0 ? outputs[0] : static_cast<float>(loss.predictedClass(outputs))));
    });
    const std::vector<Call>& calls = model.objective.network.calls();
    for (std::ptrdiff_t at = 1; withUnits && at < std::ssize(calls); ++at)
        if (const OperationKind* kind = model.objective.network.root().children[at].kind;
            kind && kind->family == OperationKind::Family::Projection)
            surface.layers.push_back(unitsAfter(model, {calls.begin(), calls.begin() + at}));
    return surface;
}

} // namespace cairn
