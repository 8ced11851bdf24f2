#include "core/engine/bound_function.h"
#include "core/engine/scalar_type.h"
#include "core/engine/steps/steps.h"
#include "core/engine/weights.h"

#include <ATen/ops/empty.h>

namespace cairn {
namespace {

void draw(StepSite& site) {
    const Signal out = site.assignedOutput();
    // Draws come before the forward pass, so they cannot share memory with its buffers.
    *out.value = at::empty(site.outputType().shape,
                           site.weights().learning().options().dtype(scalarTypeOf(site.outputType().dtype)));
    site.keep(out.value);
    site.addDraw([fill = BoundFunction(site.operation(), &site.noise()), drawn = *out.value] { fill({&drawn, 1}); });
}

void refuse(StepSite& site) {
    site.operation().arguments.fail("Cairn draws these only for first weights, and not during forward().");
}

} // namespace

std::vector<OwnSteps> samplingSteps() {
    return {{"uniform_", draw},     {"normal_", draw},      {"bernoulli_.float", draw},
            {"exponential_", draw}, {"random_.from", draw}, {"truncated_normal_", refuse}};
}

} // namespace cairn
