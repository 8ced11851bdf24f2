#include "core/engine/steps/steps.h"

#include <ATen/ops/add.h>
#include <ATen/ops/addmm.h>
#include <ATen/ops/mm.h>
#include <ATen/ops/sum.h>

namespace cairn {
namespace {

void linear(StepSite& site) {
    const Signal in = site.input(0);
    const Signal weight = site.input(1);
    const Signal bias = site.input(2);
    const Signal out = site.output();
    site.keep(in.value);
    site.keep(weight.value);
    site.addForward([=] {
        if (bias.value->defined())
            at::addmm_out(*out.value, bias.value->expand_as(*out.value), *in.value, weight.value->t());
        else
            at::mm_out(*out.value, *in.value, weight.value->t());
    });
    site.addBackward([=] {
        if (in.gradient)
            at::mm_out(*in.gradient, *out.gradient, *weight.value);
        if (bias.gradient)
            at::sum_out(*bias.gradient, *out.gradient, 0);
        if (weight.gradient)
            at::mm_out(*weight.gradient, out.gradient->t(), *in.value);
    });
}

void add(StepSite& site) {
    const std::array terms{site.input(0), site.input(1)};
    const Signal out = site.output();
    site.addForward([=] { at::add_out(*out.value, *terms[0].value, *terms[1].value); });
    for (const Signal& term : terms)
        if (term.gradient)
            site.addBackward([=] { term.gradient->copy_(*out.gradient); });
}

void reshape(StepSite& site) {
    if (site.inputType() == site.outputType())
        return site.passOn();
    const Signal in = site.input();
    const Signal out = site.viewOutput();
    site.addForward([=, shape = site.outputType().shape] { *out.value = in.value->reshape(shape); });
    site.addBackward([=] { in.gradient->copy_(out.gradient->reshape(in.gradient->sizes())); });
}

} // namespace

std::vector<OwnSteps> basicSteps() {
    return {{"linear", linear, isOnFlatRows},
            {"add.Tensor", add, isPlainSum},
            {"flatten.using_ints", reshape},
            {"reshape", reshape},
            {"alias", reshape},
            {"contiguous", reshape},
            {"clone", reshape},
            {"detach", reshape}};
}

bool isOnFlatRows(const Operation& operation, const Graph& graph) {
    return graph.typeOf(operation.inputs[0]).shape.size() == 2;
}

bool isPlainSum(const Operation& operation, const Graph& graph) {
    return operation.settings.empty() && std::ranges::all_of(operation.inputs, [&](ValueId term) {
               const TensorType& type = graph.typeOf(term);
               return type.shape == graph.typeOf(operation.outputs[0]).shape && type.dtype == DType::Float32;
           });
}

} // namespace cairn
