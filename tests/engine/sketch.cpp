#include "tests/engine/sketch.h"

#include "core/base/lists.h"
#include "core/network/operations/catalog.h"
#include "core/network/operations/operation_site.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/embedding.h>
#include <ATen/ops/linear.h>

namespace cairn::test {
namespace {

using List = std::vector<at::Tensor>;

/// A row that the engine has never heard of, and the same in plain calls.
struct Function {
    OperationKind kind;
    List (*formula)(const List&);
};

void cat(OperationSite& site) {
    TensorType joined = site.inputs()[0];
    joined.shape[1] += site.inputs()[1].shape[1];
    site.set("dim", 1);
    site.setOutputs({joined});
}

void halves(OperationSite& site) {
    TensorType half = site.inputs()[0];
    half.shape[1] /= 2;
    site.set("chunks", 2);
    site.set("dim", 1);
    site.setOutputs({half, half});
}

void embedding(OperationSite& site) {
    Shape shape = site.inputs()[1].shape;
    shape.push_back(site.inputs()[0].shape[1]);
    site.setOutputs({{shape}});
}

void linear(OperationSite& site) {
    Shape shape = site.inputs()[0].shape;
    shape.back() = site.inputs()[1].shape[0];
    site.setOutputs({{shape}});
    site.addTensor("bias", {}, false);
}

const Function& functionCalled(const std::string& name) {
    const auto row = [](std::string_view function, void (*describe)(OperationSite&)) {
        return OperationKind{function, "", "", OperationKind::Family::Arithmetic, function, describe};
    };
    static const std::map<std::string, Function> all{
        {"add", {row("add.Tensor", keepsShape), [](const List& x) { return List{x[0].add(x[1])}; }}},
        {"mul", {row("mul.Tensor", keepsShape), [](const List& x) { return List{x[0].mul(x[1])}; }}},
        {"detach", {row("detach", keepsShape), [](const List& x) { return List{x[0].detach()}; }}},
        {"cat", {row("cat", cat), [](const List& x) { return List{at::cat(x, 1)}; }}},
        {"halves", {row("chunk", halves), [](const List& x) { return x[0].chunk(2, 1); }}},
        {"embedding", {row("embedding", embedding), [](const List& x) { return List{at::embedding(x[0], x[1])}; }}},
        {"linear", {row("linear", linear), [](const List& x) { return List{at::linear(x[0], x[1])}; }}}};
    return all.at(name);
}

} // namespace

int Sketch::add(const std::vector<ValueId>& values, Formula formula) {
    const int first = count();
    extend(m_values, values);
    m_formulas.push_back(std::move(formula));
    return first;
}

int Sketch::input(const std::string& name, const Shape& row, DType dtype) {
    TensorType type = TensorType::batchOf(m_rows, row);
    type.dtype = dtype;
    return add({m_graph.addInput(name, type)},
               [at = m_inputs++](List& values, const Tensors&, const List& inputs) { values.push_back(inputs[at]); });
}

int Sketch::parameter(const std::string& key, const Shape& shape) {
    return add({m_graph.stored(m_root.entries.emplace_back(Entry{.key = key, .shape = shape, .bound = 0.5}))},
               [key](List& values, const Tensors& tensors, const List&) { values.push_back(tensors.at(key)); });
}

int Sketch::layer(const std::string& path, const std::string& text, int input) {
    const Call call = parseCall(text, "layer");
    const OperationKind& kind = layerKindOf(call);
    const auto applied = m_graph.apply(kind, Arguments(call, kind.signature), path, {m_values.at(input)});
    if (std::ranges::count(m_root.children, path, &Module::path) == 0)
        m_root.children.push_back(applied.module);
    return add(applied.outputs, [module = applied.module, input](List& values, const Tensors& tensors, const List&) {
        values.push_back(forwardWithAutograd(module, tensors, values[input]));
    });
}

int Sketch::function(const std::string& name, const std::vector<int>& inputs) {
    const Function& called = functionCalled(name);
    const auto applied = m_graph.apply(called.kind, Arguments({.name = name}, ""), "",
                                       mapped(inputs, [&](int input) { return m_values.at(input); }));
    return add(applied.outputs, [&called, inputs](List& values, const Tensors&, const List&) {
        extend(values, called.formula(mapped(inputs, [&](int input) { return values[input]; })));
    });
}

TracedNetwork Sketch::trace() && {
    return {std::move(m_root),
            std::move(m_graph).finish(mapped(m_outputs, [&](int value) { return m_values[value]; }))};
}

List Sketch::withAutograd(const Tensors& tensors, const List& inputs) const {
    List values;
    for (const Formula& formula : m_formulas)
        formula(values, tensors, inputs);
    return mapped(m_outputs, [&](int value) { return values[value]; });
}

Network networkOf(const Drawing& draw) {
    return Network([draw](const TraceMode& mode) {
        Sketch sketch(mode);
        draw(sketch);
        return std::move(sketch).trace();
    });
}

} // namespace cairn::test
