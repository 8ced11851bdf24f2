#include "core/network/python/reading/data_fitting.h"

#include "core/base/value_lists.h"
#include "core/network/python/reading/argument_roles.h"
#include "core/network/python/reading/choosing.h"

namespace cairn::python {
namespace {

using Origin = NetworkArgument::Origin;
using enum ArgumentRole;

/// For all the arguments that are tried on one set of data.
constexpr std::int64_t mostStepsOfSearch = 12'000'000;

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
Shape offersFor(const std::string& name, const DataFit& fit) {
    const Shape& row = fit.rowShape.value_or(fit.inputs[0].rowShape);
    const ArgumentRole role = roleOf(name);
    Shape offers;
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

    std::optional<DataFit> run(const DataFit& start) {
        std::deque<DataFit> waiting{start};
        Names tried;
        for (; !waiting.empty() && m_stepsLeft > 0; waiting.pop_front())
            if (tried.insert(waiting.front().call.text()).second && fits(waiting.front(), waiting))
                return waiting.front();
        return std::nullopt;
    }

    /// The first that traces, though its output does not suit.
    std::optional<DataFit> nearest;
    /// An unknown that the data cannot fill says more than a shape that does not fit.
    std::optional<NotationError> failure;

private:
    bool fits(DataFit& fit, std::deque<DataFit>& waiting) {
        const auto offer = [&](const std::string& name, const Value& now) {
            const Shape offers = fit.call.find(name) ? Shape() : offersFor(name, fit);
            for (const std::int64_t value : offers)
                if (now != Value(value))
                    waiting.emplace_back(fit).call = fit.call.with(name, std::to_string(value));
            return !offers.empty();
        };
        std::vector<NetworkArgument> arguments;
        try {
            BuiltNetwork network(m_source, fit.call);
            arguments = network.arguments();
            leaveOutOthers(fit, inputNamesOf(network));
            const Graph graph = traceRows(network, fit, {.rows = 2});
            m_stepsLeft -= static_cast<std::int64_t>(network.script().python().steps());
            if (suits(graph.typeOf(graph.outputs[0]).shape, fit.outputs))
                return true;
            nearest = nearest.value_or(fit);
        } catch (const PythonError& error) {
            m_stepsLeft -= 100'000 + static_cast<std::int64_t>(error.steps);
            // A lazy layer is built with 0 inputs, and then says how many reach it: see torch/nn/_lazy.py.
            if (const std::size_t mark = error.needed.find('='); error.needed.starts_with("lazy.")) {
                const std::string name = error.needed.substr(0, mark);
                DataFit& next = waiting.emplace_back(fit);
                std::erase_if(next.call.keywords, [&](const auto& keyword) { return keyword.first == name; });
                next.call = next.call.with(name, mark == std::string::npos ? "0" : error.needed.substr(mark + 1));
                return false;
            }
            if (!error.needed.empty() && offer(error.needed, {}))
                return false;
            if (!failure)
                failure = askingError(m_source, fit.call, error);
            if (!error.needed.empty())
                return false;
        }
        for (const NetworkArgument& argument : arguments)
            if (argument.origin != Origin::Given && argument.value.getIf<std::int64_t>())
                offer(argument.name, argument.value);
        return false;
    }

    const Source& m_source;
    std::int64_t m_stepsLeft = mostStepsOfSearch;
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

DataFit fitToData(const Source& source, const NetworkCall& call, const std::vector<FieldType>& inputs,
                  std::int64_t outputs) {
    Search search(source);
    std::optional<DataFit> fit;
    for (const std::optional<Shape>& rowShape : rowShapesFor(inputs))
        fit = fit ? fit : search.run({call, inputs, rowShape, outputs});
    if (!fit && !search.nearest)
        throw search.failure.value_or(
            source.errorFrom({0, "Cairn finds no arguments with which the network takes this data."}));
    fit = fit ? fit : search.nearest;
    std::vector<std::string> settled;
    for (const auto& [name, value] : std::span(fit->call.keywords).subspan(call.keywords.size()))
        settled.push_back(concat(name, '=', value));
    if (!settled.empty())
        fit->notes.push_back(concat("Taken from the data: ", listed(settled), '.'));
    if (fit->rowShape)
        fit->notes.push_back(concat("forward() gets each row of shape ", formatShape(inputs[0].rowShape), " as ",
                                    formatShape(*fit->rowShape), '.'));
    return *fit;
}

DataFit fitToGuess(const Source& source, const NetworkCall& call) {
    constexpr std::size_t mostStandIns = 8;
    DataFit fit{call};
    std::optional<BuiltNetwork> network;
    while (!network) {
        try {
            network.emplace(source, fit.call);
        } catch (const PythonError& error) {
            if (roleOf(error.needed) < Outputs || fit.call.find(error.needed) || fit.notes.size() == mostStandIns)
                throw askingError(source, call, error);
            fit.call = fit.call.with(error.needed, roleOf(error.needed) == Channels ? "3" : "32");
            fit.notes.push_back(concat("The data will say what ", error.needed, " is. Until then it counts as ",
                                       *fit.call.find(error.needed), '.'));
        }
    }
    Evaluator& python = network->script().python();
    for (const FieldType& input : likelyInputs(*network)) {
        try {
            fit.inputs = {input};
            if (python.steps() < static_cast<std::size_t>(mostStepsOfSearch) / 2)
                return traceRows(*network, fit, {.rows = 2}), fit;
        } catch (const PythonError&) { // NOLINT(bugprone-empty-catch): the next guess may do.
        }
    }
    fit.inputs.clear();
    return fit;
}

} // namespace cairn::python
