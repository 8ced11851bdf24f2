#include "core/engine/bound_function.h"

#include "core/base/value_lists.h"
#include "core/engine/scalar_type.h"

#include <ATen/core/Tensor.h>
#include <ATen/core/dispatch/Dispatcher.h>

namespace cairn {
namespace {

c10::OperatorHandle functionCalled(const std::string& name) {
    const std::size_t dot = name.find('.');
    return c10::Dispatcher::singleton().findSchemaOrThrow(("aten::" + name.substr(0, dot)).c_str(),
                                                          dot == std::string::npos ? "" : name.c_str() + dot + 1);
}

bool takes(const c10::Argument& argument, const c10::TypePtr& type) {
    return type->isSubtypeOf(*argument.type());
}

/// The dispatcher trusts the types of what it is given, so one that does not fit must not reach it.
std::optional<c10::IValue> boxed(const Value& value, const c10::Argument& argument) {
    const auto* const text = value.getIf<std::string>();
    const auto* const flag = value.getIf<bool>();
    if (value.isNone())
        return takes(argument, c10::NoneType::get()) ? std::optional(c10::IValue()) : std::nullopt;
    if (text && argument.name() == "dtype")
        return scalarTypeOf(dtypeNamed(*text).value());
    if (text)
        return takes(argument, c10::StringType::get()) ? std::optional<c10::IValue>(*text) : std::nullopt;
    if (value.getIf<Sequence>() && takes(argument, c10::ListType::ofFloats()))
        return numbersIn(value);
    if (takes(argument, c10::ListType::ofInts()))
        return value.getIf<Sequence>() ? integersIn(value) : Shape{value.integer()};
    if (value.getIf<Sequence>())
        return std::nullopt;
    const double number = flag ? static_cast<double>(*flag) : value.number();
    if (takes(argument, c10::BoolType::get()) || (flag != nullptr && takes(argument, c10::NumberType::get())))
        return number != 0;
    if (!value.getIf<double>() && takes(argument, c10::IntType::get()))
        return flag ? std::int64_t{*flag} : value.integer();
    return takes(argument, c10::FloatType::get()) ? std::optional<c10::IValue>(number) : std::nullopt;
}

} // namespace

struct BoundFunction::Binding {
    enum class Form { One, List, ListWithGaps };
    struct TensorArgument {
        std::size_t argument;
        std::size_t first;
        std::size_t count;
        Form form;
    };

    c10::OperatorHandle function;
    Arguments described;
    std::vector<c10::IValue> arguments;
    std::vector<TensorArgument> tensors;
};

BoundFunction::BoundFunction(const Operation& operation, const at::Generator* generator) {
    using Form = Binding::Form;
    Binding binding{functionCalled(operation.function), operation.arguments};
    std::size_t tensors = 0;
    std::size_t settings = 0;
    for (const c10::Argument& argument : binding.function.schema().arguments()) {
        const std::size_t left = operation.inputs.size() - tensors;
        const bool isSet = operation.settings.contains(argument.name());
        const Form form = takes(argument, c10::ListType::ofOptionalTensors()) ? Form::ListWithGaps
                          : takes(argument, c10::ListType::ofTensors())       ? Form::List
                                                                              : Form::One;
        settings += isSet ? 1 : 0;
        if (left > 0 && (form != Form::One || takes(argument, c10::TensorType::get()))) {
            const std::size_t count = form == Form::One ? 1
                                      : isSet
                                          ? std::min<std::size_t>(left, operation.setting(argument.name()).integer())
                                          : left;
            binding.tensors.push_back({binding.arguments.size(), std::exchange(tensors, tensors + count), count, form});
            binding.arguments.emplace_back();
        } else if (argument.name() == "generator" && generator) {
            binding.arguments.emplace_back(*generator);
        } else if (const std::optional<c10::IValue> value =
                       isSet ? boxed(operation.setting(argument.name()), argument) : argument.default_value()) {
            binding.arguments.push_back(*value);
        }
    }
    if (binding.arguments.size() != binding.function.schema().arguments().size() ||
        tensors != operation.inputs.size() || settings != operation.settings.size())
        operation.arguments.fail("its arguments do not fit LibTorch's ", binding.function.schema(), '.');
    m_binding = std::make_shared<const Binding>(std::move(binding));
}

std::vector<at::Tensor> BoundFunction::operator()(std::span<const at::Tensor> tensors) const {
    std::vector<c10::IValue> stack = m_binding->arguments;
    for (const auto& [argument, first, count, form] : m_binding->tensors) {
        if (form == Binding::Form::ListWithGaps) {
            c10::List<std::optional<at::Tensor>> list;
            for (const at::Tensor& tensor : tensors.subspan(first, count))
                list.push_back(tensor.defined() ? std::optional(tensor) : std::nullopt);
            stack[argument] = std::move(list);
        } else if (form == Binding::Form::List) {
            stack[argument] = at::TensorList(tensors.data() + first, count);
        } else if (tensors[first].defined()) {
            stack[argument] = tensors[first];
        }
    }
    try {
        m_binding->function.callBoxed(stack);
    } catch (const c10::Error& error) {
        m_binding->described.fail("PyTorch refuses it: ", error.what_without_backtrace());
    }
    std::vector<at::Tensor> results;
    for (c10::IValue& result : stack)
        if (result.isTensorList())
            extend(results, result.toTensorVector());
        else
            results.push_back(std::move(result).toTensor());
    return results;
}

void BoundFunction::requireType(const at::Tensor& result, const TensorType& type) const {
    if (result.sizes() != at::IntArrayRef(type.shape) || result.scalar_type() != scalarTypeOf(type.dtype))
        m_binding->described.fail("Cairn expected ", dtypeName(type.dtype), ' ', formatShape(type.shape),
                                  " of it, but LibTorch gave ", result.dtype(), ' ', result.sizes(), '.');
}

} // namespace cairn
