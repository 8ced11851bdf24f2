#include "core/network/operations/functions.h"

#include <algorithm>

namespace cairn {
namespace {

constexpr std::array widening{DType::Bool, DType::UInt8, DType::Int64, DType::Float32, DType::Float64};

DType wider(DType first, DType second) {
    return std::ranges::find(widening, first) < std::ranges::find(widening, second) ? second : first;
}

/// A tensor without dimensions, or a number, counts only if it is of a wider kind.
DType withLesser(std::optional<DType> main, DType lesser) {
    const auto kind = [](DType dtype) { return isFloating(dtype) ? 2 : dtype == DType::Bool ? 0 : 1; };
    return main && kind(*main) >= kind(lesser) ? *main : lesser;
}

} // namespace

void addFunctions(std::vector<OperationKind>& kinds, std::initializer_list<std::string_view> names,
                  std::string_view signature, void (*describe)(OperationSite&), OperationKind::Family family) {
    for (const std::string_view name : names)
        kinds.push_back(
            {.name = name, .signature = signature, .family = family, .function = name, .describe = describe});
}

Shape broadcast(const OperationSite& site, const Shape& first, const Shape& second) {
    Shape shape = first.size() > second.size() ? first : second;
    const Shape& shorter = first.size() > second.size() ? second : first;
    for (auto own = shape.rbegin(); const std::int64_t size : Shape(shorter.rbegin(), shorter.rend())) {
        if (*own != size && *own != 1 && size != 1)
            site.given().fail("the shapes ", formatShape(first), " and ", formatShape(second), " do not fit together.");
        *own = *own == 1 ? size : *own;
        ++own;
    }
    return shape;
}

DType promoted(std::span<const TensorType> tensors, const Value& number) {
    std::array<std::optional<DType>, 2> widest;
    for (const TensorType& tensor : tensors) {
        std::optional<DType>& own = widest[tensor.shape.empty() ? 1 : 0];
        own = wider(own.value_or(DType::Bool), tensor.dtype);
    }
    const DType dtype = widest[1] ? withLesser(widest[0], *widest[1]) : widest[0].value_or(DType::Bool);
    return withLesser(dtype, number.getIf<double>()         ? DType::Float32
                             : number.getIf<std::int64_t>() ? DType::Int64
                                                            : DType::Bool);
}

bool isFloating(DType dtype) {
    return dtype == DType::Float32 || dtype == DType::Float64;
}

std::size_t axisOf(const OperationSite& site, std::string_view name) {
    const std::int64_t rank = std::ssize(site.input().shape);
    const std::int64_t axis = site.given().integer(name, -100);
    if (axis < -rank || axis >= rank)
        site.given().fail("a tensor of shape ", formatShape(site.input().shape), " has no dimension ", axis, '.');
    site.given().set(name, axis < 0 ? axis + rank : axis);
    return axis < 0 ? axis + rank : axis;
}

Shape sizesOf(const OperationSite& site, std::string_view name, std::int64_t least) {
    return site.given().value(name).isNone() ? Shape() : site.given().integers(name, least);
}

const Shape& floatsOfRank(const OperationSite& site, std::size_t input, std::size_t least, std::size_t most) {
    const TensorType& type = site.input(input);
    if (elementCount(type.shape) == 0)
        site.given().fail("it gets an empty tensor, of shape ", formatShape(type.shape), '.');
    if (type.shape.size() < least || type.shape.size() > most)
        site.given().fail("it needs a tensor of ", least, most > least ? " or more" : "",
                          " dimensions, but gets the shape ", formatShape(type.shape), '.');
    if (type.dtype != DType::Float32)
        site.given().fail("it needs float32, but gets ", dtypeName(type.dtype), '.');
    return type.shape;
}

void requireShape(const OperationSite& site, std::size_t input, const Shape& shape) {
    if (site.hasInput(input) && floatsOfRank(site, input, 0, mostDimensions) != shape)
        site.given().fail("with an input of shape ", formatShape(site.input().shape), " it needs a tensor of shape ",
                          formatShape(shape), ", but has one of ", formatShape(site.input(input).shape), '.');
}

} // namespace cairn
