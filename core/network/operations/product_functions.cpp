#include "core/base/lists.h"
#include "core/network/operations/catalog.h"
#include "core/network/operations/functions.h"

namespace cairn {
namespace {

using enum OperationKind::Family;

double sizeOf(const Shape& shape) {
    return static_cast<double>(elementCount(shape));
}

void requireWidth(const OperationSite& site, std::int64_t width) {
    if (const Shape& shape = floatsOfRank(site, 0, 1, mostDimensions); shape.back() != width)
        site.given().fail("the layer takes ", counted(width, "feature"), ", but gets the shape ", formatShape(shape),
                          '.');
}

void linear(OperationSite& site) {
    const Shape& weight = floatsOfRank(site, 1, 2, 2);
    requireWidth(site, weight[1]);
    requireShape(site, 2, {weight[0]});
    Shape shape = site.input().shape;
    shape.back() = weight[0];
    site.setOutput(shape);
    site.setBatchMultiplications(sizeOf(shape) * static_cast<double>(weight[1]));
}

void matrixProduct(OperationSite& site) {
    const Shape& left = site.input(0).shape;
    const Shape& right = site.input(1).shape;
    if (left.empty() || right.empty() || left.back() != right[right.size() - std::min<std::size_t>(2, right.size())])
        site.given().fail("the shapes ", formatShape(left), " and ", formatShape(right), " cannot be multiplied.");
    const auto batchOf = [](const Shape& shape) {
        return Shape(shape.begin(), shape.end() - (shape.size() > 1 ? 2 : 1));
    };
    Shape shape = broadcast(site, batchOf(left), batchOf(right));
    if (left.size() > 1)
        shape.push_back(left[left.size() - 2]);
    if (right.size() > 1)
        shape.push_back(right.back());
    site.setOutput(shape, promoted(site.inputs()));
    site.setBatchMultiplications(sizeOf(shape) * static_cast<double>(left.back()));
}

/// The equation is spelt out: without spaces or dots, and with its result.
void einsum(OperationSite& site) {
    const std::string& equation = site.given().value("equation").text();
    std::map<char, std::int64_t> sizes;
    std::size_t at = 0;
    for (const TensorType& input : site.inputs()) {
        const std::size_t end = equation.find_first_of(",-", at);
        if (end == std::string::npos || end - at != input.shape.size())
            site.given().fail("the equation does not fit the shape ", formatShape(input.shape), '.');
        for (const std::int64_t size : input.shape) {
            std::int64_t& known = sizes.try_emplace(equation[at++], size).first->second;
            known = broadcast(site, {known}, {size})[0];
        }
        ++at;
    }
    const std::string result = equation.substr(std::min(at + 1, equation.size()));
    if (equation[at - 1] != '-' || !std::ranges::all_of(result, [&](char letter) { return sizes.contains(letter); }))
        site.given().fail("the equation does not fit its tensors.");
    site.setOutput(mapped(result, [&](char letter) { return sizes[letter]; }), promoted(site.inputs()));
    double work = 1;
    for (const auto& [letter, size] : sizes)
        work *= static_cast<double>(size);
    site.setBatchMultiplications(work);
}

void attention(OperationSite& site) {
    const Shape& query = floatsOfRank(site, 0, 2, mostDimensions);
    const Shape& key = floatsOfRank(site, 1, query.size(), query.size());
    const Shape& value = floatsOfRank(site, 2, query.size(), query.size());
    Shape shape = broadcast(site, {query.begin(), query.end() - 2}, {key.begin(), key.end() - 2});
    extend(shape, {query[query.size() - 2], key[key.size() - 2]});
    if (query.back() != key.back() || shape.back() != value[value.size() - 2] ||
        (site.hasInput(3) && broadcast(site, shape, site.input(3).shape) != shape))
        site.given().fail("the shapes of the query, the key, the value and the mask do not fit together.");
    site.setBatchMultiplications(sizeOf(shape) * static_cast<double>(query.back() + value.back()));
    shape.back() = value.back();
    site.setOutput(shape);
}

/// The input, then one state or an LSTM's two, then the weights of one layer.
void recurrent(OperationSite& site) {
    const bool isCell = site.given().name().ends_with("cell");
    const std::size_t states = site.given().has("hx") ? 2 : 1;
    const Shape& input = floatsOfRank(site, 0, isCell ? 2 : 3, isCell ? 2 : 3);
    const Shape& inWeight = floatsOfRank(site, states + 1, 2, 2);
    const std::int64_t width = floatsOfRank(site, states + 2, 2, 2)[1];
    const std::int64_t directions = !isCell && site.given().flag("bidirectional") ? 2 : 1;
    requireWidth(site, inWeight[1]);
    std::vector<TensorType> outputs;
    if (!isCell)
        outputs.push_back({{input[0], input[1], directions * width}});
    for (std::size_t state = 1; state <= states; ++state) {
        const std::int64_t own = state == 1 ? width : inWeight[0] / 4;
        outputs.push_back({isCell ? Shape{input[0], own} : Shape{directions, input[1], own}});
        requireShape(site, state, outputs.back().shape);
    }
    site.setOutputs(outputs);
    site.setBatchMultiplications(sizeOf(input) / static_cast<double>(inWeight[1]) *
                                 sizeOf({directions, inWeight[0], inWeight[1] + width}));
}

} // namespace

std::vector<OperationKind> productFunctions() {
    std::vector<OperationKind> kinds;
    addFunctions(kinds, {"linear"}, "", linear, Projection);
    addFunctions(kinds, {"matmul"}, "", matrixProduct);
    addFunctions(kinds, {"einsum"}, "equation", einsum);
    addFunctions(kinds, {"scaled_dot_product_attention"}, "is_causal, scale", attention);
    addFunctions(kinds, {"gru.input", "rnn_tanh.input", "rnn_relu.input"},
                 "has_biases, train, bidirectional, num_layers=1, dropout=0.0, batch_first=False", recurrent);
    addFunctions(kinds, {"lstm.input"},
                 "has_biases, train, bidirectional, num_layers=1, dropout=0.0, batch_first=False, hx=2", recurrent);
    addFunctions(kinds, {"gru_cell", "rnn_tanh_cell", "rnn_relu_cell"}, "", recurrent);
    addFunctions(kinds, {"lstm_cell"}, "hx=2", recurrent);
    return kinds;
}

} // namespace cairn
