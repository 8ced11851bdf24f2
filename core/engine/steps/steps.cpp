#include "core/engine/steps/steps.h"

#include "core/engine/fusion/fusion.h"

#include <ATen/core/Tensor.h>

namespace cairn {

const OwnSteps* findOwnSteps(const Operation& operation, const Graph& graph) {
    static const std::map<std::string_view, OwnSteps> table = [] {
        std::map<std::string_view, OwnSteps> all;
        for (const auto list : {activationSteps, basicSteps, convolutionSteps, dropoutSteps, normalisationSteps,
                                poolingSteps, samplingSteps, fusedSteps})
            for (const OwnSteps& steps : list())
                all.emplace(steps.function, steps);
        return all;
    }();
    const auto own = table.find(operation.function);
    return own != table.end() && (!own->second.suit || own->second.suit(operation, graph)) ? &own->second : nullptr;
}

void addSteps(StepSite& site) {
    const OwnSteps* const own = findOwnSteps(site.operation(), site.graph());
    (own ? own->add : addAutogradSteps)(site);
}

void ThreeGradients::store(const std::tuple<at::Tensor, at::Tensor, at::Tensor>& gradients) const {
    const auto& [input, weight, bias] = gradients;
    for (const auto& [target, gradient] :
         {std::pair{m_targets[0], &input}, {m_targets[1], &weight}, {m_targets[2], &bias}})
        if (target)
            *target = *gradient;
}

} // namespace cairn
