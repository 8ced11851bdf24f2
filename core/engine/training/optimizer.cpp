#include "core/engine/training/optimizer.h"

#include "core/base/lists.h"
#include "core/engine/fusion/operands.h"
#include "core/engine/weights.h"

#include <ATen/ops/full.h>

#include <algorithm>

namespace cairn {
namespace {

std::vector<const Weights::Placement*> parametersOf(const Weights& weights) {
    std::vector<const Weights::Placement*> parameters;
    for (const Weights::Placement& placement : weights.placements())
        if (placement.entry.isOwnParameter())
            parameters.push_back(&placement);
    return parameters;
}

} // namespace

struct Optimizer::Tensors {
    std::vector<at::Tensor> state;
    at::Tensor step;
};

Optimizer::Optimizer(OptimizerSettings settings, Weights& weights)
    : m_settings(std::move(settings)),
      m_rule(updateRuleFor(m_settings.arguments)),
      m_weights(weights),
      m_learningRate(m_settings.learningRate()),
      m_tensors(std::make_unique<Tensors>()) {
    m_tensors->step = at::full({}, 0.0, weights.learning().options());
    while (m_tensors->state.size() < m_settings.stateNames.size())
        m_tensors->state.push_back(
            at::full(weights.learning().sizes(), m_rule.initialState, weights.learning().options()));
}

Optimizer::~Optimizer() = default;

const UpdateStep* Optimizer::fusedStep() const {
    return m_weights.kernels() && m_rule.fused ? &m_fusedStep : nullptr;
}

void Optimizer::beginStep() {
    // PyTorch counts steps in a float32, which stops at 2^24. Stopping with it lets a resume restore the count.
    m_steps = std::min<std::int64_t>(m_steps + 1, 1 << 24);
    if (!fusedStep())
        return;
    const std::vector<at::Tensor>& state = m_tensors->state;
    m_fusedStep = m_rule.fused(m_steps, m_learningRate);
    m_fusedStep.parameters = floatsOf(&m_weights.learning());
    m_fusedStep.first = state.empty() ? nullptr : floatsOf(&state.front());
    m_fusedStep.second = state.empty() ? nullptr : floatsOf(&state.back());
}

void Optimizer::finishStep(const std::vector<Range>& left) {
    if (fusedStep()) {
        constexpr double multiplicationsPerUpdate = 8;
        const float* const gradients = floatsOf(&m_weights.gradients());
        for (const Range range : left) {
            const int team = teamFor(multiplicationsPerUpdate * static_cast<double>(range.size()), range.size());
            runTeam(team, [&](int member) {
                const Range part = range.part(member, team, 16);
                m_weights.kernels()->update(m_fusedStep, part.first, {gradients + part.first, gradients + part.end});
            });
        }
        return;
    }
    m_tensors->step.fill_(m_steps);
    m_rule.apply(
        {m_weights.learning(), m_weights.gradients(), m_tensors->state, m_steps, m_tensors->step, m_learningRate});
}

Value Optimizer::stateDict(std::optional<double> initialRate) const {
    std::vector<Bytes> blocks = mapped(m_tensors->state, copyBytes);
    const Value step = Array::ofFloats({}, {static_cast<float>(m_steps)});

    Dict state;
    std::vector<Value> indices;
    for (const Weights::Placement* parameter : parametersOf(m_weights)) {
        indices.emplace_back(indices.size());
        if (!parameter->learns || m_steps == 0 || blocks.empty())
            continue;
        Dict own;
        if (m_settings.countsSteps)
            own.entries.emplace_back("step", step);
        for (std::size_t slot = 0; slot < blocks.size(); ++slot)
            own.entries.emplace_back(m_settings.stateNames[slot], viewIn(blocks[slot], *parameter));
        state.entries.emplace_back(indices.back(), std::move(own));
    }

    Dict group{.entries = m_settings.arguments.entries()};
    group.entries.front().second = m_learningRate;
    if (initialRate)
        group.entries.emplace_back("initial_lr", *initialRate);
    group.entries.emplace_back("params", Value::list(std::move(indices)));
    return Value::dict({{"state", std::move(state)}, {"param_groups", Value::list({std::move(group)})}});
}

void Optimizer::load(const Value& stateDict) {
    const std::vector<Value>& groups = stateDict.at("param_groups").items();
    if (groups.size() != 1)
        throw Error("The optimizer state has ", groups.size(), " parameter groups, and Cairn trains with one.");
    const double rate = groups[0].at("lr").number();
    const std::vector<const Weights::Placement*> parameters = parametersOf(m_weights);

    std::vector<at::Tensor> loaded = mapped(m_tensors->state, [&](const at::Tensor& slot) {
        return at::full(slot.sizes(), m_rule.initialState, slot.options());
    });
    std::int64_t steps = 0;
    for (const auto& [index, own] : stateDict.at("state").entries()) {
        if (index.integer() < 0 || index.integer() >= std::ssize(parameters))
            throw Error("The optimizer state is for a network with more parameters.");
        const Weights::Placement& parameter = *parameters[index.integer()];
        if (!parameter.learns)
            continue;
        for (std::size_t slot = 0; slot < loaded.size(); ++slot)
            copyInto(loaded[slot], parameter, own.at(m_settings.stateNames[slot]).array());
        steps = m_settings.countsSteps ? own.at("step").integer() : 1;
    }
    m_tensors->state = std::move(loaded);
    m_steps = steps;
    m_learningRate = rate;
}

} // namespace cairn
