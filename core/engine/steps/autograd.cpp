#include "core/base/value_lists.h"
#include "core/engine/steps/steps.h"

#include <ATen/core/Tensor.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/csrc/autograd/autograd.h>

namespace cairn {
namespace {

/// Undoes a ComputeScope's shortcut past autograd, while it lives.
struct WithAutograd {
    c10::impl::ForceDispatchKeyGuard keys{c10::default_included_set, c10::default_excluded_set};
    c10::AutoGradMode mode{true};
};

c10::OperatorHandle functionCalled(const std::string& name) {
    const std::size_t dot = name.find('.');
    return c10::Dispatcher::singleton().findSchemaOrThrow(("aten::" + name.substr(0, dot)).c_str(),
                                                          dot == std::string::npos ? "" : name.c_str() + dot + 1);
}

bool takes(const c10::Argument& argument, const c10::TypePtr& type) {
    return type->isSubtypeOf(*argument.type());
}

c10::IValue boxed(const Value& value, const c10::Argument& argument) {
    if (value.isNone())
        return {};
    if (const auto* text = value.getIf<std::string>())
        return *text;
    if (value.getIf<Sequence>())
        return takes(argument, c10::ListType::ofFloats()) ? c10::IValue(numbersIn(value))
                                                          : c10::IValue(integersIn(value));
    if (const auto* flag = value.getIf<bool>())
        return *flag;
    const bool isWhole = value.getIf<std::int64_t>() && takes(argument, c10::IntType::get());
    return isWhole ? c10::IValue(value.integer()) : c10::IValue(value.number());
}

/// Any of ATen's functions, with its settings bound by name and its tensors by position.
class BoundFunction {
public:
    explicit BoundFunction(const Operation& operation) : m_function(functionCalled(operation.function)) {
        std::size_t tensors = 0;
        std::size_t settings = 0;
        for (const c10::Argument& argument : m_function.schema().arguments()) {
            const std::size_t left = operation.inputs.size() - tensors;
            const bool isList = takes(argument, c10::ListType::ofTensors());
            if (left > 0 && (isList || takes(argument, c10::TensorType::get()))) {
                m_tensors.push_back({m_arguments.size(), tensors, isList});
                tensors += isList ? left : 1;
                m_arguments.emplace_back();
            } else if (operation.settings.contains(argument.name())) {
                m_arguments.push_back(boxed(operation.setting(argument.name()), argument));
                ++settings;
            } else if (const std::optional<c10::IValue>& fallback = argument.default_value()) {
                m_arguments.push_back(*fallback);
            }
        }
        if (m_arguments.size() != m_function.schema().arguments().size() || tensors != operation.inputs.size() ||
            settings != operation.settings.size())
            operation.arguments.fail("Cairn's description of it does not fit LibTorch's ", m_function.schema(), '.');
    }

    std::vector<at::Tensor> operator()(const std::vector<at::Tensor>& tensors) const {
        std::vector<c10::IValue> stack = m_arguments;
        for (const auto& [argument, first, isList] : m_tensors)
            if (isList)
                stack[argument] = at::TensorList(tensors).slice(first);
            else if (tensors[first].defined())
                stack[argument] = tensors[first];
        m_function.callBoxed(stack);
        std::vector<at::Tensor> results;
        for (const c10::IValue& result : stack)
            extend(results, result.isTensorList() ? result.toTensorVector() : std::vector{result.toTensor()});
        return results;
    }

private:
    /// A list takes all the tensors that remain.
    struct TensorArgument {
        std::size_t argument;
        std::size_t first;
        bool isList;
    };

    c10::OperatorHandle m_function;
    std::vector<c10::IValue> m_arguments;
    std::vector<TensorArgument> m_tensors;
};

/// The function gets row-major tensors, as it would in a script. Other layouts are less well trodden: GroupNorm's
/// backward pass crashes on channels-last images that need no gradient. Results are copied into the plan's buffers, so
/// later steps need not care whether they were views, or saved.
class AutogradStep {
public:
    explicit AutogradStep(StepSite& site)
        : m_function(site.operation()), m_arguments(site.operation().arguments), m_inputs(site.inputs()) {
        for (const Signal& input : m_inputs)
            site.keep(input.value);
        while (m_outputs.size() < site.operation().outputs.size())
            m_outputs.push_back(site.output());
    }

    void forward() {
        {
            const WithAutograd recording;
            m_leaves = mapped(m_inputs, [](const Signal& input) -> at::Tensor {
                if (!input.value->defined())
                    return {};
                return input.value->contiguous().detach().requires_grad_(input.gradient != nullptr);
            });
            m_results = m_function(m_leaves);
        }
        // copy_() would hide a wrong description by broadcasting or converting.
        for (std::size_t i = 0; i < m_outputs.size(); ++i) {
            const at::Tensor& buffer = *m_outputs[i].value;
            const at::Tensor& result = m_results.at(i);
            if (result.sizes() != buffer.sizes() || result.dtype() != buffer.dtype())
                m_arguments.fail("Cairn expected ", buffer.dtype(), ' ', buffer.sizes(), " of it, but LibTorch gave ",
                                 result.dtype(), ' ', result.sizes(), '.');
            buffer.copy_(result);
            if (!m_outputs[i].gradient)
                m_results[i].reset();
        }
    }

    void backward() {
        std::vector<at::Tensor> roots;
        std::vector<at::Tensor> seeds;
        for (std::size_t i = 0; i < m_outputs.size(); ++i) {
            if (m_outputs[i].gradient && m_results[i].requires_grad()) {
                roots.push_back(std::exchange(m_results[i], {}));
                seeds.push_back(m_outputs[i].gradient->contiguous());
            }
        }
        std::erase_if(m_leaves, [](const at::Tensor& leaf) { return !leaf.defined() || !leaf.requires_grad(); });
        std::vector<at::Tensor> gradients(m_leaves.size());
        if (!roots.empty()) {
            const WithAutograd recording;
            gradients = torch::autograd::grad(roots, m_leaves, seeds, false, false, /*allow_unused=*/true);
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
    BoundFunction m_function;
    Arguments m_arguments;
    std::vector<Signal> m_inputs;
    std::vector<Signal> m_outputs;
    std::vector<at::Tensor> m_leaves;
    std::vector<at::Tensor> m_results;
};

} // namespace

void addAutogradSteps(StepSite& site) {
    // On a GPU, autograd works on a thread of its own.
    site.forbidRecording();
    site.addBoth(std::make_shared<AutogradStep>(site));
}

} // namespace cairn
