#include "core/engine/program.h"

#include "core/base/lists.h"
#include "core/engine/bound_function.h"
#include "core/engine/scalar_type.h"
#include "core/platform/memory.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/where.h>

namespace cairn {
namespace {

/// Draws the whole tensor again until each place has had a value within the range, as PyTorch does.
at::Tensor drawTruncated(const Operation& operation, const at::Tensor& tensor, const at::Generator& generator) {
    constexpr int mostRounds = 1000;
    const auto setting = [&](std::string_view name) { return operation.setting(name).number(); };
    const auto drawn = [&](const at::Tensor& into) { return into.normal_(setting("mean"), setting("std"), generator); };
    at::Tensor values = drawn(tensor);
    for (int round = 0; round < mostRounds; ++round) {
        const at::Tensor outside = values.lt(setting("low")).logical_or(values.gt(setting("high")));
        if (!outside.any().item<bool>())
            return tensor.copy_(values);
        values = at::where(outside, drawn(at::empty_like(values)), values);
    }
    operation.arguments.fail("its draws keep missing the range.");
}

std::vector<at::Tensor> run(Operation operation, std::vector<at::Tensor> inputs, const Program& program,
                            const at::Generator* generator) {
    const TensorType& type = program.typeOf(operation.outputs[0]);
    if (operation.function == "literal")
        return {tensorFrom(operation.setting("values").array(), type.dtype)};
    if (operation.function == "truncated_normal_")
        return {drawTruncated(operation, inputs[0], *generator)};
    // The source may call a network as it builds it, to learn a size. ATen's function takes no counter.
    if (operation.function == "batch_norm") {
        inputs.resize(5);
        operation.inputs.resize(5);
        operation.settings["cudnn_enabled"] = false;
        operation.settings["momentum"] = operation.setting("momentum").isNone() ? 1.0 : operation.setting("momentum");
    }
    if (operation.function.ends_with("dropout")) {
        Shape mask = type.shape;
        std::fill(mask.begin() + (operation.function == "dropout" ? std::ssize(mask) : 2), mask.end(), 1);
        const double kept = 1 - operation.setting("p").number();
        return {inputs[0].mul(at::empty(mask).bernoulli_(kept, *generator).div_(std::max(kept, 1e-30)))};
    }
    const BoundFunction function(operation, generator);
    std::vector<at::Tensor> results = function(inputs);
    function.requireType(results.at(0), type);
    return results;
}

} // namespace

std::vector<at::Tensor> runProgram(const Program& program, const at::Generator* generator) {
    std::vector<const Operation*> lastReader(program.values.size());
    double largest = 0;
    for (const Operation& operation : program.operations) {
        for (const std::vector<ValueId>* values : {&operation.inputs, &operation.outputs})
            for (const ValueId value : *values)
                if (value != noValue)
                    lastReader[value] = &operation;
        largest = std::max(largest, sizeOrZero(program.typeOf(operation.outputs[0]).shape));
    }
    requireMemory(largest * sizeof(double), "A tensor that the source makes", "Make it smaller.");
    for (const ValueId output : program.outputs)
        lastReader[output] = nullptr;

    std::vector<at::Tensor> values(program.values.size());
    const auto valueOf = [&](ValueId value) { return value == noValue ? at::Tensor() : values[value]; };
    for (const Operation& operation : program.operations) {
        const std::vector<at::Tensor> results = run(operation, mapped(operation.inputs, valueOf), program, generator);
        for (std::size_t i = 0; i < operation.outputs.size(); ++i)
            values[operation.outputs[i]] = results.at(i);
        for (const std::vector<ValueId>* used : {&operation.inputs, &operation.outputs})
            for (const ValueId value : *used)
                if (value != noValue && lastReader[value] == &operation)
                    values[value].reset();
    }
    return mapped(program.outputs, valueOf);
}

at::Tensor tensorFrom(const Array& values, DType dtype) {
    if (dtype == DType::Float32) {
        std::vector<float> floats = values.floats();
        return at::from_blob(floats.data(), values.shape()).clone();
    }
    const at::Tensor doubles = at::empty(values.shape(), at::kDouble);
    values.read(0, {doubles.mutable_data_ptr<double>(), static_cast<std::size_t>(values.size())});
    return doubles.to(scalarTypeOf(dtype));
}

} // namespace cairn
