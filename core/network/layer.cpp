#include "core/network/layer.h"

#include "core/base/lists.h"

#include <algorithm>
#include <cmath>

namespace cairn {

void Layer::addEntry(std::string_view name, Entry entry) {
    entry.key = key(name);
    m_entries.push_back(std::move(entry));
}

void Layer::addWeightAndBias(const Shape& weight, bool hasBias) {
    const Shape perOutput(weight.begin() + 1, weight.end());
    const double root = isKnown(perOutput) ? std::sqrt(static_cast<double>(elementCount(perOutput))) : 1;
    // Both bounds are 1 / root on paper. This is PyTorch's order of operations, which rounds as it does.
    const double gain = std::sqrt(2 / (1 + std::pow(std::sqrt(5.0), 2)));
    addEntry("weight", {.shape = weight, .bound = std::sqrt(3.0) * (gain / root)});
    if (hasBias)
        addEntry("bias", {.shape = {weight[0]}, .bound = 1 / root});
}

std::int64_t Layer::width(std::string_view name) {
    return given().isOpen(name) && m_site.outputs ? given().chainedSize(name, *m_site.outputs) : given().integer(name);
}

Shape Layer::imageInput() const {
    if (!input().empty() && input().size() != 3)
        arguments().fail("this layer needs images (channels, height, width), but gets rows of shape ",
                         formatOpenShape(input()), '.');
    return input().empty() ? Shape(3, unknownSize) : input();
}

bool isKnown(const Shape& shape) {
    return !shape.empty() && std::ranges::find(shape, unknownSize) == shape.end();
}

std::string formatOpenShape(const Shape& shape) {
    const std::vector<std::string> sizes = mapped(
        shape, [](std::int64_t size) -> std::string { return size == unknownSize ? "?" : std::to_string(size); });
    return shape.empty() ? "?" : concat('[', joined(sizes), ']');
}

} // namespace cairn
