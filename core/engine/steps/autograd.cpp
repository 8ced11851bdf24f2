#include "core/base/lists.h"
#include "core/engine/bound_function.h"
#include "core/engine/steps/steps.h"
#include "core/network/operations/operation_kind.h"

#include <ATen/core/Tensor.h>
#include <torch/csrc/autograd/autograd.h>

#include <ranges>
#include <set>

namespace cairn {
namespace {

using enum OperationKind::Family;

/// Undoes a ComputeScope's shortcut past autograd, while it lives.
struct WithAutograd {
    c10::impl::ForceDispatchKeyGuard keys{c10::default_included_set, c10::default_excluded_set};
    c10::AutoGradMode mode{true};
};

/// Its own steps would save less than it costs to leave autograd for them.
bool isCheap(const Operation& operation) {
    const OperationKind::Family family = operation.kind->family;
    return !operation.function.starts_with("fused") &&
           (family == Reshape || family == View || family == Activation || family == Softmax || family == Arithmetic);
}

Operation regionOf(std::vector<Operation> parts, const Wiring& wiring) {
    Operation region = parts[0];
    region.function = "autograd";
    region.inputs.clear();
    region.outputs.clear();
    std::map<ValueId, int> uses;
    for (const Operation& part : parts) {
        for (const ValueId input : part.inputs)
            if (input != noValue && !uses.contains(input))
                region.inputs.push_back(input), uses[input] = 0;
            else if (input != noValue)
                ++uses[input];
        for (const ValueId output : part.outputs)
            uses[output] = 0;
    }
    for (const Operation& part : parts)
        for (const ValueId output : part.outputs)
            if (wiring.useCount(output) > uses[output] || (region.outputs.empty() && &part == &parts.back()))
                region.outputs.push_back(output);
    region.parts = std::move(parts);
    return region;
}

/// A run of ATen's functions, as a script would call them.
class AutogradStep {
public:
    explicit AutogradStep(StepSite& site) : m_inputs(site.inputs()), m_hasBackward(site.hasBackward()) {
        const Operation& region = site.operation();
        std::map<ValueId, std::size_t> places{{noValue, 0}};
        const auto placeOf = [&](ValueId value) { return places.try_emplace(value, places.size()).first->second; };
        for (std::size_t i = 0; i < m_inputs.size(); ++i) {
            placeOf(region.inputs[i]);
            site.keep(m_inputs[i].value);
        }
        for (const Operation& part : region.parts)
            m_parts.push_back({BoundFunction(part), mapped(part.inputs, placeOf), mapped(part.outputs, placeOf),
                               mapped(part.outputs, [&](ValueId output) { return site.graph().typeOf(output); }),
                               part.kind->family == Norm});
        for (const ValueId output : region.outputs) {
            m_outputs.push_back({site.assignedOutput(), placeOf(output), site.graph().typeOf(output).layout});
            // Autograd may have saved it.
            site.keep(m_outputs.back().signal.value);
        }
        m_values.resize(places.size());
        std::set<std::size_t> needed;
        for (std::size_t place = 0; place <= m_inputs.size(); ++place)
            needed.insert(place);
        for (const Output& output : m_outputs)
            needed.insert(output.place);
        for (Part& part : m_parts | std::views::reverse)
            for (const std::vector<std::size_t>* used : {&part.outputs, &part.inputs})
                std::ranges::copy_if(*used, std::back_inserter(part.lastUses),
                                     [&](auto place) { return needed.insert(place).second; });
    }

    void forward() {
        {
            // Without this, a recurrent layer prepares for a backward pass all the same.
            const c10::AutoGradMode mode(m_hasBackward);
            std::optional<WithAutograd> recording;
            if (m_hasBackward)
                recording.emplace();
            for (std::size_t i = 0; i < m_inputs.size(); ++i)
                m_values[i + 1] =
                    m_inputs[i].gradient ? m_inputs[i].value->detach().requires_grad_() : *m_inputs[i].value;
            for (const Part& part : m_parts)
                run(part);
        }
        const auto leaves = std::span(m_values).subspan(1, m_inputs.size());
        for (const auto& [signal, place, layout] : m_outputs) {
            const at::Tensor result = m_values[place].tensor_data();
            const auto format =
                layout == MemoryLayout::ChannelsLast ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::Contiguous;
            // The memory of an input may be reused as soon as this step is over.
            const bool isView =
                std::ranges::any_of(leaves, [&](const at::Tensor& leaf) { return result.is_alias_of(leaf); });
            *signal.value = isView ? result.clone(format) : result.contiguous(format);
            if (!signal.gradient)
                m_values[place].reset();
        }
    }

    void backward() {
        std::vector<at::Tensor> roots;
        std::vector<at::Tensor> seeds;
        for (const auto& [signal, place, layout] : m_outputs) {
            if (signal.gradient && m_values[place].requires_grad()) {
                roots.push_back(std::exchange(m_values[place], {}));
                seeds.push_back(*signal.gradient);
            }
        }
        std::vector<at::Tensor> leaves;
        for (std::size_t i = 0; i < m_inputs.size(); ++i)
            if (m_inputs[i].gradient)
                leaves.push_back(m_values[i + 1]);
        std::vector<at::Tensor> gradients(leaves.size());
        if (!roots.empty()) {
            const WithAutograd recording;
            gradients = torch::autograd::grad(roots, leaves, seeds, false, false, /*allow_unused=*/true);
        }
        auto next = gradients.begin();
        for (const Signal& input : m_inputs) {
            if (!input.gradient)
                continue;
            if (const at::Tensor& gradient = *next++; gradient.defined())
                input.gradient->copy_(gradient);
            else
                input.gradient->zero_();
        }
    }

private:
    struct Part {
        BoundFunction function;
        /// Places in m_values.
        std::vector<std::size_t> inputs;
        std::vector<std::size_t> outputs;
        std::vector<TensorType> types;
        bool isNorm;
        std::vector<std::size_t> lastUses;
    };
    struct Output {
        Signal signal;
        std::size_t place;
        MemoryLayout layout;
    };

    void run(const Part& part) {
        std::vector<at::Tensor> inputs = mapped(part.inputs, [&](std::size_t place) { return m_values[place]; });
        // GroupNorm's backward pass crashes on channels-last images that need no gradient.
        if (part.isNorm && m_hasBackward && !inputs[0].requires_grad())
            inputs[0] = inputs[0].contiguous();
        std::vector<at::Tensor> results = part.function(inputs);
        for (std::size_t i = 0; i < part.outputs.size(); ++i) {
            part.function.requireType(results.at(i), part.types[i]);
            m_values[part.outputs[i]] = std::move(results[i]);
        }
        for (const std::size_t place : part.lastUses)
            m_values[place].reset();
    }

    std::vector<Signal> m_inputs;
    bool m_hasBackward;
    std::vector<Part> m_parts;
    std::vector<Output> m_outputs;
    /// An undefined tensor for what is absent, then the inputs, and then what the parts make.
    std::vector<at::Tensor> m_values;
};

} // namespace

Graph groupForAutograd(Graph graph) {
    const Wiring wiring(graph);
    std::vector<Operation> grouped;
    std::vector<Operation> parts;
    std::set<ValueId> made;
    const auto close = [&] {
        if (!parts.empty())
            grouped.push_back(regionOf(std::exchange(parts, {}), wiring));
        made.clear();
    };
    for (const Operation& operation : graph.operations) {
        const bool readsRegion =
            std::ranges::any_of(operation.inputs, [&](ValueId input) { return made.contains(input); });
        if (!findOwnSteps(operation, graph) || (readsRegion && isCheap(operation))) {
            parts.push_back(operation);
            made.insert(operation.outputs.begin(), operation.outputs.end());
            continue;
        }
        // What does not need the region can run before it, and then does not cut it in two.
        if (readsRegion)
            close();
        grouped.push_back(operation);
    }
    close();
    graph.operations = std::move(grouped);
    return graph;
}

void addAutogradSteps(StepSite& site) {
    // On a GPU, autograd works on a thread of its own.
    site.forbidRecording();
    site.addBoth(std::make_shared<AutogradStep>(site));
}

} // namespace cairn
