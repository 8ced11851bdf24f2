#pragma once

#include "core/engine/step_site.h"

namespace cairn {

/// A forward and a backward pass that are written out for one function, to spare it autograd's bookkeeping.
struct OwnSteps {
    std::string_view function;
    void (*add)(StepSite&);
    /// Null if they suit every call.
    bool (*suit)(const Operation&, const Graph&) = nullptr;
};

bool isOnFlatRows(const Operation& operation, const Graph& graph);
/// Of two float tensors of one shape.
bool isPlainSum(const Operation& operation, const Graph& graph);

// Each file beside this one lists the steps that it defines, and so does fusion.
std::vector<OwnSteps> activationSteps();
std::vector<OwnSteps> basicSteps();
std::vector<OwnSteps> convolutionSteps();
std::vector<OwnSteps> dropoutSteps();
std::vector<OwnSteps> normalisationSteps();
std::vector<OwnSteps> poolingSteps();
std::vector<OwnSteps> samplingSteps();

/// Null if it has none that suit.
const OwnSteps* findOwnSteps(const Operation& operation, const Graph& graph);

/// Replaces each run of operations that have no steps of their own by one, with those as its parts.
Graph groupForAutograd(Graph graph);
/// For such a run: it calls the parts through ATen's dispatcher, and has autograd differentiate them together.
void addAutogradSteps(StepSite& site);

/// For an operation of a graph that has been grouped.
void addSteps(StepSite& site);

/// Hands out what an ATen backward kernel returns for an operation's input, weight and bias.
class ThreeGradients {
public:
    explicit ThreeGradients(const StepSite& site)
        : m_targets{site.input(0).gradient, site.input(1).gradient, site.input(2).gradient} {}

    std::array<bool, 3> mask() const {
        return {m_targets[0] != nullptr, m_targets[1] != nullptr, m_targets[2] != nullptr};
    }
    void store(const std::tuple<at::Tensor, at::Tensor, at::Tensor>& gradients) const;

private:
    std::array<at::Tensor*, 3> m_targets;
};

} // namespace cairn
