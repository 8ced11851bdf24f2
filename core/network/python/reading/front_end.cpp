#include "core/network/python/reading/front_end.h"

#include "core/base/lists.h"
#include "core/network/python/reading/choosing.h"
#include "core/network/python/reading/data_fitting.h"
#include "core/network/python/reading/needed_source.h"

namespace cairn::python {
namespace {

/// Empty where the inputs are not known.
using Trace = std::function<Graph(BuiltNetwork&, const TraceMode&)>;

/// Gives a PythonError its place in the source.
template <typename Work>
auto withPlaces(const Source& source, const NetworkCall& call, const Work& work) try {
    return work();
} catch (const PythonError& error) {
    throw askingError(source, call, error);
}

NetworkCall callIn(const Source& source) {
    const NetworkCall call = NetworkCall::parse(source.call());
    return call.target.empty() ? NetworkCall::parse(likeliestNetwork(source)) : call;
}

/// What a network does in training, or else in evaluation.
Graph fullestGraph(BuiltNetwork& network, const Trace& trace) {
    for (const bool isTraining : {true, false}) {
        try {
            return trace ? trace(network, {.rows = 2, .isTraining = isTraining}) : Graph();
        } catch (const PythonError&) { // NOLINT(bugprone-empty-catch): whoever needs that mode gets the message.
        }
    }
    return {};
}

/// Only the source that the network needs, under a call that spells its arguments out; but only if that is shown to be
/// the same network.
std::string shortestText(const Source& source, const NetworkCall& call, const Trace& trace,
                         std::span<const std::string> notes) {
    std::string whole = sourceText(source.files(), call.text(), notes);
    try {
        BuiltNetwork network(source, call);
        const NetworkCall spelled = network.spelledOut();
        Names given;
        for (const auto& [name, value] : network.extras())
            given.insert(name);
        const std::string text = sourceText(prunedFiles(source, spelled.reads(), given), spelled.text(), notes);
        if (text == whole)
            return whole;
        const Source pruned(text);
        BuiltNetwork again(pruned, spelled);
        const auto keyAndShape = [](const Entry& entry) {
            return std::tie(entry.key, entry.shape, entry.sameAs, entry.isFixed);
        };
        const bool isSame = std::ranges::equal(network.entries(), again.entries(), {}, keyAndShape, keyAndShape) &&
                            callsAlike(network.firstValues(), again.firstValues()) &&
                            callsAlike(fullestGraph(network, trace), fullestGraph(again, trace));
        again.requireExtrasUsed();
        return isSame ? text : whole;
    } catch (const Error&) {
        return whole;
    }
}

/// `traced` has the graph of this network, and what else its caller knows. Every other mode is traced from scratch.
Network::FrontEnd frontEnd(const std::shared_ptr<const Source>& source, const NetworkCall& call, const Trace& trace,
                           BuiltNetwork& network, TracedNetwork traced) {
    if (trace)
        network.requireExtrasUsed();
    traced.root = network.root();
    network.script().torch().addOutputs(traced.root);
    traced.firstValues = std::make_shared<const Program>(network.firstValues());
    const std::vector<std::string> own = std::exchange(traced.notes, source->notes());
    addNew(traced.notes, own);
    traced.source = sourceText(source->files(), call.text(), traced.notes);
    traced.neededSource = [=, notes = traced.notes] { return shortestText(*source, call, trace, notes); };
    traced.describeLine = [source](int line) { return source->describeLine(line); };
    return [=, described = std::make_shared<const TracedNetwork>(std::move(traced))](const TraceMode& mode) {
        if (mode.isForDescription || !trace)
            return *described;
        return withPlaces(*source, call, [&] {
            BuiltNetwork fresh(*source, call);
            return TracedNetwork{fresh.root(), trace(fresh, mode)};
        });
    };
}

} // namespace

Network::FrontEnd frontEndForRows(std::string_view text, const std::vector<FieldType>& inputs, std::int64_t outputs) {
    const auto source = std::make_shared<const Source>(text);
    const NetworkCall call = callIn(*source);
    FittedNetwork fitted = inputs.empty() ? fitToGuess(*source, call) : fitToData(*source, call, inputs, outputs);
    const DataFit& fit = fitted.fit;
    TracedNetwork traced{.root = fitted.network->root(),
                         .graph = std::move(fitted.graph),
                         .notes = fit.notes,
                         .rowShape = fit.rowShape.value_or(Shape()),
                         .hasGuessedInputs = inputs.empty(),
                         .rows = 2};
    Trace trace = [fit](BuiltNetwork& network, const TraceMode& mode) { return traceRows(network, fit, mode); };
    if (fit.inputs.empty()) {
        trace = nullptr;
        traced.obstacle =
            "What this network computes depends on the shapes of its inputs, and there is no data to tell them.";
    }
    return withPlaces(*source, call,
                      [&] { return frontEnd(source, fit.call, trace, *fitted.network, std::move(traced)); });
}

Network::FrontEnd frontEndForArrays(std::string_view text, const StateDict& arrays) {
    const auto source = std::make_shared<const Source>(text);
    const NetworkCall call = callIn(*source);
    const std::vector<NamedType> inputs = mapped(arrays, [](const NamedArray& one) {
        return NamedType{one.name, {one.array.shape(), computedDtype(one.array.dtype())}};
    });
    const auto trace = [inputs](BuiltNetwork& network, const TraceMode& mode) {
        return traceForward(network, inputs, mode);
    };
    return withPlaces(*source, call, [&] {
        BuiltNetwork network(*source, call);
        return frontEnd(source, call, trace, network, {network.root(), traceRepeatable(network, inputs, {})});
    });
}

} // namespace cairn::python
