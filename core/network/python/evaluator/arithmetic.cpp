#include "core/network/python/evaluator/arithmetic.h"

#include "core/network/python/evaluator/evaluator.h"

#include <cmath>

namespace cairn::python {

Value calculate(std::string_view expression) {
    const SourceTrees none;
    Evaluator python(none, "");
    const Node node = parseExpression(expression);
    const Any result = python.evaluate(node, python.topScope(python.make<Namespace>(), false));
    if (!result.isNumber() || !std::isfinite(result.real()))
        throw Error("It gives no finite number.");
    return result.isWhole() ? Value(result.whole()) : Value(result.real());
}

} // namespace cairn::python
