#include "core/network/python/reading/data_fitting.h"

#include "core/base/value_lists.h"
#include "core/network/python/evaluator/limits.h"
#include "core/network/python/reading/argument_roles.h"
#include "core/network/python/reading/choosing.h"

namespace cairn::python {
namespace {

using Origin = NetworkArgument::Origin;
using enum ArgumentRole;

/// For all the arguments that are tried on one set of data.
constexpr std::int64_t mostStepsOfSearch = mostSteps;

TraceMode describingMode() {
    return {.rows = 2, .isForDescription = true};
}

const Shape& shapeOf(Any tensor) {
    return tensor.as<Instance>()->tensor->type.shape;
}

Any reshaped(Evaluator& python, Any tensor, const Shape& shape) {
    return shape == shapeOf(tensor) ? tensor : python.callMethod(tensor, "reshape", {shape.begin(), shape.end()});
}

/// One output can tell two classes apart.
bool suits(const Shape& output, std::int64_t wanted) {
    const std::int64_t width = elementCount(TensorType{output}.row());
    return wanted == unknownSize || width == wanted || (wanted == 2 && width == 1);
}

/// The first output that suits the data, or else the first, as rows.
Any chosenOutput(Evaluator& python, const std::vector<Any>& outputs, std::int64_t rows, std::int64_t wanted) {
    const auto hasRows = [&](Any output) { return !shapeOf(output).empty() && shapeOf(output)[0] == rows; };
    const auto found =
        std::ranges::find_if(outputs, [&](Any one) { return hasRows(one) && suits(shapeOf(one), wanted); });
    const Any output = found == outputs.end() ? outputs[0] : *found;
    const Shape& shape = shapeOf(output);
    if (!hasRows(output))
        python.refuse("For a batch of ", counted(rows, "row"), ", forward() returns the shape ", formatShape(shape),
                      ". It must return one answer for each row, with the rows first.");
    const bool isFlat = std::count_if(shape.begin() + 1, shape.end(), [](std::int64_t size) { return size != 1; }) <= 1;
    return python.callMethod(isFlat ? reshaped(python, output, {rows, elementCount(shape) / rows}) : output, "float");
}

Graph traceCopies(BuiltNetwork& network, const DataFit& fit, const TraceMode& mode, std::int64_t copies) {
    const std::vector<NamedType> inputs = mapped(fit.inputs, [&](const FieldType& field) {
        return NamedType{field.name, {TensorType::batchOf(mode.rows, field.rowShape).shape, field.dtype}};
    });
    const std::int64_t rows = mode.rows * copies;
    const auto input = [&](Evaluator& python, Any tensor) {
        if (copies > 1)
            tensor = python.callMethod(tensor, "repeat_interleave", {copies, std::int64_t{0}});
        return fit.rowShape ? reshaped(python, tensor, TensorType::batchOf(rows, *fit.rowShape).shape) : tensor;
    };
    const auto outputs = [&](Evaluator& python, const std::vector<Any>& all) {
        const Any output = chosenOutput(python, all, rows, fit.outputs);
        return std::vector{
            copies > 1 ? python.callMethod(output, "narrow", {std::int64_t{0}, std::int64_t{0}, mode.rows}) : output};
    };
    return (mode.isForDescription ? traceRepeatable : traceForward)(network, inputs, mode, {input, outputs});
}

/// As they are; and as scripts reshape them before the call: flat, without a single channel, or with one.
std::vector<std::optional<Shape>> rowShapesFor(const std::vector<FieldType>& inputs) {
    std::vector<std::optional<Shape>> shapes{std::nullopt};
    const Shape& row = inputs[0].rowShape;
    if (inputs.size() > 1 || row.empty() || inputs[0].dtype != DType::Float32)
        return shapes;
    if (row.size() > 1)
        shapes.emplace_back(Shape{elementCount(row)});
    if (row.size() == 3 && row[0] == 1)
        shapes.emplace_back(Shape{row[1], row[2]});
    if (row.size() == 2)
        shapes.emplace_back(Shape{1, row[0], row[1]});
    return shapes;
}

/// What the data offers for an argument of this name, the likeliest first.
Shape offersFor(const std::string& name, const DataFit& fit, bool isUnknown) {
    const Shape& row = fit.rowShape.value_or(fit.inputs[0].rowShape);
    const ArgumentRole role = roleOf(name);
    Shape offers;
    // Whatever it is called, it may be a size of the data. Search::requireSettled() finds out.
    if (isUnknown && role == Other && !row.empty()) {
        addNew(offers, {row.back(), elementCount(row), row[0], fit.outputs});
        std::erase(offers, unknownSize);
        return offers;
    }
    if (role == Outputs && fit.outputs != unknownSize)
        return {fit.outputs};
    if (row.empty() || fit.inputs[0].dtype != DType::Float32)
        return role == Steps && !row.empty() ? Shape{row[0]} : Shape();
    addNew(offers, role == Channels   ? Shape{row[0]}
                   : role == Features ? Shape{row.back(), elementCount(row), row[0]}
                   : role == Steps    ? Shape{row[0], row.back()}
                   : role == Side     ? Shape{row.back(), elementCount(row)}
                                      : Shape());
    return offers;
}

/// The inputs are the arrays that are named as forward()'s arguments, or else the one that is named x.
void leaveOutOthers(DataFit& fit, std::vector<std::string> names) {
    const auto isNamed = [&](const FieldType& input) { return std::ranges::count(names, input.name) > 0; };
    if (std::ranges::none_of(fit.inputs, isNamed))
        names = {"x"};
    if (std::ranges::none_of(fit.inputs, isNamed))
        return;
    for (const FieldType& input : fit.inputs)
        if (!isNamed(input))
            fit.notes.push_back(
                concat("forward() has no argument for the array ", inQuotes(input.name), ", which it goes without."));
    std::erase_if(fit.inputs, std::not_fn(isNamed));
}

/// Tries what the data offers for the arguments that are unknown, and then for those that keep it from fitting.
class Search {
public:
    explicit Search(const Source& source) : m_source(source) {}

    std::optional<FittedNetwork> run(const DataFit& start) {
        m_waiting = {start};
        for (Names tried; !m_waiting.empty() && m_stepsLeft > 0; m_waiting.pop_front())
            if (tried.insert(m_waiting.front().call.text()).second)
                if (std::optional<FittedNetwork> fitted = attempt(m_waiting.front()))
                    return fitted;
        return std::nullopt;
    }

    /// Throws for an unknown that has got a value of the data's, if another value would do as well.
    void requireSettled(const DataFit& fit) {
        NetworkCall settled = fit.call;
        std::optional<PythonError> open;
        for (const auto& [name, error] : std::map(m_unknowns)) {
            DataFit other = fit;
            other.call = fit.call.with(name, "3 * " + (fit.call.find(name) ? *fit.call.find(name) : ""));
            if (!fit.call.find(name) || !attempt(other))
                continue;
            std::erase_if(settled.keywords, [&, &own = name](const auto& keyword) { return keyword.first == own; });
            open = open.value_or(error);
        }
        if (open)
            throw askingError(m_source, settled, *open);
    }

    /// The first that traces, though its output does not suit.
    std::optional<FittedNetwork> nearest;
    /// Why the first that could not be mended has failed.
    std::optional<SourceQuestion> failure;

private:
    bool offer(const DataFit& fit, const std::string& name, const Value& now) {
        const Shape offers = fit.call.find(name) ? Shape() : offersFor(name, fit, now.isNone());
        for (const std::int64_t value : offers)
            if (now != Value(value))
                m_waiting.emplace_back(fit).call = fit.call.with(name, std::to_string(value));
        return !offers.empty();
    }

    std::optional<FittedNetwork> attempt(const DataFit& fit) {
        std::vector<NetworkArgument> arguments;
        try {
            FittedNetwork fitted{fit, std::make_unique<BuiltNetwork>(m_source, fit.call)};
            arguments = fitted.network->arguments();
            leaveOutOthers(fitted.fit, inputNamesOf(*fitted.network));
            fitted.graph = traceRows(*fitted.network, fitted.fit, describingMode());
            m_stepsLeft -= static_cast<std::int64_t>(fitted.network->script().python().steps());
            if (suits(fitted.graph.typeOf(fitted.graph.outputs[0]).shape, fit.outputs))
                return fitted;
            if (!nearest)
                nearest = std::move(fitted);
        } catch (const PythonError& error) {
            m_stepsLeft -= 20'000 + static_cast<std::int64_t>(error.steps);
            // A lazy layer is built with 0 inputs, and then says how many reach it: see torch/nn/_lazy.py.
            if (const std::size_t mark = error.needed.find('='); error.needed.starts_with(lazyPrefix)) {
                const std::string name = error.needed.substr(0, mark);
                DataFit& next = m_waiting.emplace_back(fit);
                std::erase_if(next.call.keywords, [&](const auto& keyword) { return keyword.first == name; });
                next.call = next.call.with(name, mark == std::string::npos ? "0" : error.needed.substr(mark + 1));
                return std::nullopt;
            }
            if (!error.needed.empty() && offer(fit, error.needed, {})) {
                m_unknowns.emplace(error.needed, error);
                return std::nullopt;
            }
            if (!failure)
                failure = askingError(m_source, fit.call, error);
            if (!error.needed.empty())
                return std::nullopt;
        }
        for (const NetworkArgument& argument : arguments)
            if (argument.origin != Origin::Given && argument.value.getIf<std::int64_t>())
                offer(fit, argument.name, argument.value);
        return std::nullopt;
    }

    const Source& m_source;
    std::int64_t m_stepsLeft = mostStepsOfSearch;
    std::deque<DataFit> m_waiting;
    std::map<std::string, PythonError> m_unknowns;
};

/// Inputs that a network may take, to judge by its first weights.
std::vector<FieldType> likelyInputs(const BuiltNetwork& network) {
    std::vector<FieldType> inputs;
    int seen = 0;
    for (const Entry& entry : network.entries()) {
        const Shape& weight = entry.shape;
        if (entry.role != Entry::Role::Parameter || weight.size() < 2 || ++seen > 3)
            continue;
        if (weight.size() == 2) {
            addNew(inputs, {{"x", {weight[1]}}, {"x", {16, weight[1]}}, {"x", {16}, DType::Int64}, {"x", {1, 28, 28}}});
            continue;
        }
        for (const std::int64_t side : {224, 32, 28, 64, 128, 256, 96, 299, 84, 48, 16}) {
            Shape row(weight.size() - 1, side);
            row[0] = weight[1];
            addNew(inputs, {{"x", row}});
        }
    }
    return inputs;
}

} // namespace

Graph traceRows(BuiltNetwork& network, const DataFit& fit, const TraceMode& mode) {
    // squeeze() takes the batch of a single row for a dimension that is not needed, so that row goes in twice.
    try {
        return traceCopies(network, fit, mode, 1);
    } catch (const PythonError&) {
        if (mode.rows > 1)
            throw;
    }
    return traceCopies(network, fit, mode, 2);
}

FittedNetwork fitToData(const Source& source, const NetworkCall& call, const std::vector<FieldType>& inputs,
                        std::int64_t outputs) {
    Search search(source);
    std::optional<FittedNetwork> fitted;
    for (const std::optional<Shape>& rowShape : rowShapesFor(inputs))
        if (!fitted)
            fitted = search.run({call, inputs, rowShape, outputs});
    if (!fitted && !search.nearest)
        throw search.failure.value_or(
            askingError(source, call, {0, "Cairn finds no arguments with which the network takes this data."}));
    if (!fitted)
        fitted = std::exchange(search.nearest, std::nullopt);
    DataFit& fit = fitted->fit;
    search.requireSettled(fit);
    std::vector<std::string> settled;
    for (const auto& [name, value] : std::span(fit.call.keywords).subspan(call.keywords.size()))
        settled.push_back(concat(name, '=', value));
    if (!settled.empty())
        fit.notes.push_back(concat("Taken from the data: ", listed(settled), '.'));
    if (fit.rowShape)
        fit.notes.push_back(concat("forward() gets each row of shape ", formatShape(inputs[0].rowShape), " as ",
                                   formatShape(*fit.rowShape), '.'));
    return std::move(*fitted);
}

FittedNetwork fitToGuess(const Source& source, const NetworkCall& call) {
    constexpr std::size_t mostStandIns = 8;
    FittedNetwork fitted{{call}};
    DataFit& fit = fitted.fit;
    while (!fitted.network) {
        try {
            fitted.network = std::make_unique<BuiltNetwork>(source, fit.call);
        } catch (const PythonError& error) {
            const ArgumentRole role = roleOf(error.needed);
            if (error.needed.empty() || (role != Other && role < Outputs) || fit.call.find(error.needed) ||
                fit.notes.size() == mostStandIns)
                throw askingError(source, call, error);
            fit.call = fit.call.with(error.needed, role == Channels ? "3" : "32");
            fit.notes.push_back(concat("Until there is data or a checkpoint to tell it, ", error.needed, " counts as ",
                                       *fit.call.find(error.needed), '.'));
        }
    }
    for (const FieldType& input : likelyInputs(*fitted.network)) {
        if (fitted.network->script().python().steps() > static_cast<std::size_t>(mostStepsOfSearch) / 2)
            break;
        try {
            fit.inputs = {input};
            fitted.graph = traceRows(*fitted.network, fit, describingMode());
            return fitted;
        } catch (const PythonError& error) {
            // Another guess may do, but no data will tell this.
            if (!error.needed.empty() && roleOf(error.needed) == Heads)
                throw askingError(source, call, error);
        }
    }
    fit.inputs.clear();
    return fitted;
}

} // namespace cairn::python
