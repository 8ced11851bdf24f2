#include "core/network/operations/catalog.h"
#include "core/network/operations/functions.h"

#include <cmath>

namespace cairn {
namespace {

void full(OperationSite& site) {
    site.setOutput(sizesOf(site, "size"), site.dtypeArgument());
}

void steps(OperationSite& site) {
    const auto number = [&](std::string_view name) { return site.given().number(name, -1e15, 1e15); };
    const double count = std::ceil((number("end") - number("start")) / number("step"));
    if (!(count >= 0 && count < 1e12))
        site.given().fail("these steps never reach their end.");
    site.setOutput({static_cast<std::int64_t>(count)}, site.dtypeArgument());
}

void evenlySpaced(OperationSite& site) {
    site.setOutput({site.given().integer("steps", 0)}, site.dtypeArgument());
}

void literal(OperationSite& site) {
    site.setOutput(site.given().value("values").array().shape(), site.dtypeArgument());
}

void decompose(OperationSite& site) {
    const Shape& shape = floatsOfRank(site, 0, 2, 2);
    const std::int64_t side = std::min(shape[0], shape[1]);
    site.setOutputs({{{shape[0], side}}, {{side, shape[1]}}});
}

} // namespace

std::vector<OperationKind> creatingFunctions() {
    using enum OperationKind::Family;
    std::vector<OperationKind> kinds;
    addFunctions(kinds, {"full"}, "size, fill_value, dtype", full);
    addFunctions(kinds, {"arange.start_step"}, "start, end, step, dtype", steps);
    addFunctions(kinds, {"linspace"}, "start, end, steps, dtype", evenlySpaced);
    addFunctions(kinds, {"linalg_qr"}, "", decompose);
    addFunctions(kinds, {"copy_"}, "", keepsShape);
    addFunctions(kinds, {"uniform_", "random_.from"}, "from, to", keepsShape, Random);
    addFunctions(kinds, {"normal_"}, "mean, std", keepsShape, Random);
    addFunctions(kinds, {"bernoulli_.float"}, "p", keepsShape, Random);
    addFunctions(kinds, {"exponential_"}, "lambd", keepsShape, Random);
    // ATen has neither of these. The engine knows them.
    addFunctions(kinds, {"literal"}, "values, dtype", literal);
    addFunctions(kinds, {"truncated_normal_"}, "mean, std, low, high", keepsShape, Random);
    return kinds;
}

} // namespace cairn
