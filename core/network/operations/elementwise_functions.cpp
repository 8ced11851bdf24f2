#include "core/network/operations/catalog.h"
#include "core/network/operations/functions.h"

namespace cairn {
namespace {

using enum OperationKind::Family;

/// Over all the inputs, in the layout of any that is as large.
void setBroadcast(OperationSite& site, DType dtype) {
    Shape shape = site.input().shape;
    for (const TensorType& input : site.inputs())
        shape = broadcast(site, shape, input.shape);
    const bool isChannelsLast = std::ranges::any_of(site.inputs(), [&](const TensorType& input) {
        return input.shape == shape && input.layout == MemoryLayout::ChannelsLast;
    });
    site.setOutput(shape, dtype, isChannelsLast ? MemoryLayout::ChannelsLast : MemoryLayout::RowMajor);
}

DType commonType(const OperationSite& site) {
    Value number;
    for (const std::string_view name : {"other", "exponent", "self", "min", "max"})
        if (site.given().has(name) && !number.getIf<double>() && !site.given().value(name).isNone())
            number = site.given().value(name);
    return promoted(site.inputs(), number);
}

void promoting(OperationSite& site) {
    setBroadcast(site, commonType(site));
}

void floating(OperationSite& site) {
    setBroadcast(site, isFloating(commonType(site)) ? commonType(site) : DType::Float32);
}

void comparing(OperationSite& site) {
    setBroadcast(site, DType::Bool);
}

void where(OperationSite& site) {
    setBroadcast(site, promoted(site.inputs().subspan(1)));
}

void maskedFill(OperationSite& site) {
    setBroadcast(site, site.input().dtype);
}

void convert(OperationSite& site) {
    setBroadcast(site, site.dtypeArgument());
}

/// It passes its second input on, if the first holds.
void checked(OperationSite& site) {
    site.setOutputs({site.input(1)});
}

void onFloats(OperationSite& site) {
    floatsOfRank(site, 0, 0, mostDimensions);
}

void softmax(OperationSite& site) {
    onFloats(site);
    axisOf(site);
    site.setOutput(site.input().shape);
}

void prelu(OperationSite& site) {
    const Shape& shape = floatsOfRank(site, 0, 2, mostDimensions);
    if (site.input(1).shape != Shape{1})
        requireShape(site, 1, {shape[1]});
}

void dropout(OperationSite& site) {
    site.given().number("p", 0, 1);
    floatsOfRank(site, 0, site.given().name() == "dropout" ? 0 : 2, mostDimensions);
}

} // namespace

std::vector<OperationKind> elementwiseFunctions() {
    std::vector<OperationKind> kinds;
    addFunctions(kinds, {"exp",   "expm1", "log",  "log1p",  "log2", "log10",  "sqrt",       "rsqrt", "reciprocal",
                         "sin",   "cos",   "tan",  "asin",   "acos", "atan",   "sinh",       "cosh",  "atanh",
                         "asinh", "acosh", "erfc", "lgamma", "erf",  "erfinv", "div.Tensor", "atan2"},
                 "", floating);
    addFunctions(kinds,
                 {"neg", "abs", "sign", "floor", "ceil", "round", "trunc", "bitwise_not", "add.Tensor", "sub.Tensor",
                  "mul.Tensor", "pow.Tensor_Tensor", "remainder.Tensor", "floor_divide", "maximum", "minimum",
                  "bitwise_and.Tensor", "bitwise_or.Tensor", "bitwise_xor.Tensor"},
                 "", promoting);
    addFunctions(kinds,
                 {"add.Scalar", "sub.Scalar", "rsub.Scalar", "mul.Scalar", "remainder.Scalar", "floor_divide.Scalar"},
                 "other", promoting);
    addFunctions(kinds, {"div.Scalar"}, "other", floating);
    addFunctions(kinds, {"pow.Tensor_Scalar"}, "exponent", promoting);
    addFunctions(kinds, {"pow.Scalar"}, "self", promoting);
    addFunctions(kinds, {"clamp"}, "min, max", promoting);
    addFunctions(kinds,
                 {"eq.Tensor", "ne.Tensor", "lt.Tensor", "le.Tensor", "gt.Tensor", "ge.Tensor", "isnan", "isinf"}, "",
                 comparing);
    addFunctions(kinds, {"eq.Scalar", "ne.Scalar", "lt.Scalar", "le.Scalar", "gt.Scalar", "ge.Scalar"}, "other",
                 comparing);
    addFunctions(kinds, {"where.self"}, "", where);
    addFunctions(kinds, {"masked_fill.Scalar"}, "value", maskedFill);
    addFunctions(kinds, {"to.dtype"}, "dtype, copy=True", convert);
    addFunctions(kinds, {"nan_to_num"}, "nan, posinf, neginf", keepsShape);
    addFunctions(kinds, {"clone"}, "", keepsShape);
    addFunctions(kinds, {"_functional_assert_async.msg"}, "assert_msg", checked);

    addFunctions(kinds, {"selu", "mish", "hardswish", "log_sigmoid"}, "", onFloats, Activation);
    addFunctions(kinds, {"celu"}, "alpha", onFloats, Activation);
    addFunctions(kinds, {"hardshrink", "softshrink"}, "lambd", onFloats, Activation);
    addFunctions(kinds, {"threshold"}, "threshold, value", onFloats, Activation);
    addFunctions(kinds, {"hardtanh"}, "min_val, max_val", onFloats, Activation);
    addFunctions(kinds, {"prelu"}, "", prelu, Activation);
    addFunctions(kinds, {"hardsigmoid"}, "", onFloats, Activation);
    kinds.back().reach = {0, 1};
    addFunctions(kinds, {"softplus"}, "beta, threshold", onFloats, Activation);
    kinds.back().reach = {.least = 0};
    addFunctions(kinds, {"softmax.int"}, "dim", softmax, Softmax);
    kinds.back().gives = OperationKind::Gives::Probabilities;
    addFunctions(kinds, {"log_softmax.int"}, "dim", softmax, Softmax);
    kinds.back().gives = OperationKind::Gives::LogProbabilities;
    addFunctions(kinds, {"_safe_softmax"}, "dim", softmax);
    addFunctions(kinds, {"dropout", "feature_dropout"}, "p, train=True", dropout, Dropout);
    return kinds;
}

} // namespace cairn
