#include "core/network/python/reading/forward_pass.h"

#include "core/base/lists.h"

namespace cairn::python {
namespace {

void collectTensors(Evaluator& python, Any value, std::vector<Any>& tensors) {
    const Evaluator::Deeper deeper(python);
    const Instance* const object = python.needed(value).as<Instance>();
    if (object && object->tensor)
        return tensors.push_back(value);
    // What has gone to NumPy is for the script to look at, and is no more an output than a number is.
    if (object && object->type->module->isKnown && object->type->name == "ndarray")
        return;
    const bool isNamedTuple = object && python.specialMethod(value, "_asdict");
    if (object && !isNamedTuple)
        python.refuse("forward() returns a ", object->type->name,
                      ". Return tensors, or a tuple, a list or a dict of them.");
    if (isNamedTuple || value.as<List>() || value.as<Mapping>())
        for (const Any part : python.itemsOf(value.as<Mapping>() ? python.callMethod(value, "values") : value))
            collectTensors(python, part, tensors);
}

int firstLineOf(Any method) {
    const Function* const function = method.as<Method>() ? method.as<Method>()->function.as<Function>() : nullptr;
    return function && !function->outer->module->isKnown ? function->node->line : 0;
}

CallArguments bindInputs(Evaluator& python, Any forward, std::span<const NamedType> inputs,
                         const std::vector<Any>& tensors) {
    const auto parameters = parametersOf(python, forward);
    std::vector<std::string> names;
    std::vector<std::string> required;
    for (const auto& [name, fallback] : parameters) {
        if (!name.starts_with('*'))
            names.push_back(name);
        if (!name.starts_with('*') && !fallback)
            required.push_back(name);
    }
    const auto isParameter = [&](const NamedType& input) { return std::ranges::count(names, input.name) > 0; };
    if (names.empty() || (inputs.size() == 1 && required.size() <= 1))
        return {tensors};
    const std::vector<std::string> given = mapped(inputs, &NamedType::name);
    if (!std::ranges::all_of(inputs, isParameter) ||
        std::ranges::any_of(required, [&](const std::string& name) { return std::ranges::count(given, name) == 0; }))
        throw PythonError(
            firstLineOf(forward),
            concat("forward() takes ", listed(names), ", and the data has ", listed(given),
                   ". Give it an .npz with an array for each argument, by name, or give the others a default."));
    CallArguments arguments;
    for (std::size_t at = 0; at < inputs.size(); ++at)
        arguments.keywords.emplace_back(inputs[at].name, tensors[at]);
    return arguments;
}

} // namespace

Graph traceForward(BuiltNetwork& network, std::span<const NamedType> inputs, const TraceMode& mode,
                   const Adapters& adapters) {
    Evaluator& python = network.script().python();
    TorchRuntime& torch = network.script().torch();
    python.renewSteps();
    python.callMethod(network.instance(), "train", {mode.isTraining});
    const std::optional<Any> forward = python.findAttribute(network.instance(), "forward");
    if (!forward)
        throw PythonError(network.instance()->line,
                          concat(network.instance()->type->name, " has no forward(). Give it one."));
    python.setLine(firstLineOf(*forward) > 0 ? firstLineOf(*forward) : network.instance()->line);
    return torch.atLine([&] {
        torch.tracer().beginForward(mode);
        const std::vector<Any> tensors = mapped(inputs, [&](const NamedType& input) {
            const Any tensor = torch.wrap(torch.tracer().addInput(input.name, input.type));
            return adapters.input ? adapters.input(python, tensor) : tensor;
        });
        std::vector<Any> outputs;
        collectTensors(python, python.call(network.instance(), bindInputs(python, *forward, inputs, tensors)), outputs);
        if (outputs.empty())
            python.refuse("forward() returns no tensor.");
        if (adapters.outputs)
            outputs = adapters.outputs(python, outputs);
        return torch.tracer().endForward(mapped(outputs, [](Any one) { return one.as<Instance>()->tensor; }),
                                         python.line());
    });
}

Graph traceRepeatable(BuiltNetwork& network, std::span<const NamedType> inputs, const TraceMode& mode,
                      const Adapters& adapters) {
    Evaluator& python = network.script().python();
    // A counter may matter only in the thousandth call, so the second must manage without its value.
    std::vector<std::tuple<Mapping*, std::string, Unknown*>> counters;
    Graph first;
    {
        const Temporarily watching(python.onNumberChanged, [&](Mapping& names, std::string_view name) {
            if (name != "training")
                counters.emplace_back(
                    &names, name,
                    python.unknown("", concat(name, " changes from one call of forward() to the next, and the output ",
                                              "depends on it. Make it an argument, or a constant.")));
        });
        first = traceForward(network, inputs, mode, adapters);
    }
    for (const auto& [names, name, missing] : counters)
        names->set(name, missing);
    if (!callsAlike(first, traceForward(network, inputs, mode, adapters)))
        python.refuse(
            "forward() computes something else in its second call than in its first. Keep no state between calls.");
    return first;
}

std::vector<std::string> inputNamesOf(BuiltNetwork& network) {
    Evaluator& python = network.script().python();
    return mapped(parametersOf(python, python.findAttribute(network.instance(), "forward").value_or(Any())),
                  [](const auto& parameter) { return parameter.first; });
}

bool callsAlike(const Graph& first, const Graph& second) {
    const auto isAlike = [](const Operation& a, const Operation& b) {
        return a.function == b.function && a.settings == b.settings;
    };
    return std::ranges::equal(first.operations, second.operations, isAlike) && !first.constants == !second.constants &&
           (!first.constants || callsAlike(*first.constants, *second.constants));
}

} // namespace cairn::python
