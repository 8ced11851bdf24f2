#include "core/network/python/tracing/construction.h"

#include "core/network/operations/operation_kind.h"

#include <algorithm>

namespace cairn::python {
namespace {

using enum OperationKind::Family;

/// The memory that an operation writes. A norm may update its running statistics.
std::vector<ValueId> writtenBy(const Operation& operation) {
    std::vector<ValueId> written = operation.outputs;
    if (operation.function == "batch_norm" || operation.function == "instance_norm")
        std::ranges::copy_if(std::span(operation.inputs).subspan(std::min<std::size_t>(3, operation.inputs.size())),
                             std::back_inserter(written), [](ValueId value) { return value != noValue; });
    return written;
}

} // namespace

std::vector<ValueId> Construction::call(const OperationKind& kind, Arguments arguments, std::vector<ValueId> inputs,
                                        int line) {
    const bool isInPlace = kind.family == Random || kind.name == "copy_";
    const bool isRandom = kind.family == Random || std::ranges::any_of(inputs, [&](ValueId input) {
                              return input != noValue && this->isRandom(input);
                          });
    const bool shares = isInPlace || kind.family == View || kind.family == Reshape;
    const ValueId shared = shares && !inputs.empty() && inputs[0] != noValue ? memoryOf(inputs[0]) : noValue;
    std::vector<ValueId> outputs = m_builder.call(kind, std::move(arguments), "", std::move(inputs), line);
    for (const ValueId output : outputs) {
        m_values.push_back({shared == noValue ? output : shared});
        m_values[memoryOf(output)].isRandom |= isRandom;
        m_values[memoryOf(output)].isChanged |= isInPlace;
    }
    return outputs;
}

Program Construction::programFor(const std::vector<ValueId>& outputs, bool keepsDraws,
                                 std::optional<std::size_t> firstDraw) const {
    const Graph& whole = m_builder.graph();
    std::vector<bool> isNeeded(whole.values.size());
    // A view changes nothing, so it stays only if it is itself read.
    std::set<ValueId> read(outputs.begin(), outputs.end());
    for (const ValueId output : outputs)
        isNeeded[memoryOf(output)] = true;
    if (keepsDraws && !firstDraw) {
        const auto first =
            std::ranges::find_if(whole.operations, [&](auto& one) { return isNeeded[memoryOf(one.outputs[0])]; });
        firstDraw = first - whole.operations.begin();
    }
    Program program{.values = whole.values, .outputs = outputs};
    bool drawFollows = false;
    for (std::size_t at = whole.operations.size(); at-- > 0;) {
        const Operation& operation = whole.operations[at];
        if ((operation.kind->family == View || operation.kind->family == Reshape) &&
            !read.contains(operation.outputs[0]))
            continue;
        const bool draws = operation.kind->family == Random;
        if (!(keepsDraws && draws && drawFollows && at >= *firstDraw) &&
            std::ranges::none_of(writtenBy(operation), [&](ValueId value) { return isNeeded[memoryOf(value)]; }))
            continue;
        drawFollows |= draws;
        read.insert(operation.inputs.begin(), operation.inputs.end());
        for (const ValueId input : operation.inputs)
            if (input != noValue)
                isNeeded[memoryOf(input)] = true;
        program.operations.push_back(operation);
    }
    std::ranges::reverse(program.operations);
    return program;
}

} // namespace cairn::python
