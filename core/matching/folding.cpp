#include "core/matching/folding.h"

#include "core/base/dotted_path.h"
#include "core/base/lists.h"

#include <cmath>

namespace cairn {
namespace {

using Parts = std::vector<const Array*>;
/// Empty if the parts' shapes do not go together.
using Folded = std::optional<std::vector<float>>;

Folded masked(const Parts& parts) {
    if (parts[0]->shape() != parts[1]->shape())
        return std::nullopt;
    std::vector<float> values = parts[0]->floats();
    std::ranges::transform(values, parts[1]->floats(), values.begin(), std::multiplies());
    return values;
}

/// The direction, scaled to the stored lengths. Their shape says along which axis there is one for each index.
Folded withLengths(const Parts& parts) {
    const Shape& shape = parts[0]->shape();
    const Shape& stored = parts[1]->shape();
    const std::vector<float> lengths = parts[1]->floats();
    const std::int64_t count = std::ssize(lengths);
    const std::size_t axis = std::ranges::find(stored, count) - stored.begin();
    if (count != 1 && (stored.size() != shape.size() || axis == stored.size() || shape[axis] != count))
        return std::nullopt;
    const std::int64_t stride = count == 1 ? 1 : rowMajorStrides(shape)[axis];
    std::vector<float> values = parts[0]->floats();
    std::vector<double> squares(count);
    for (std::int64_t i = 0; i < std::ssize(values); ++i)
        squares[i / stride % count] += static_cast<double>(values[i]) * values[i];
    for (std::int64_t i = 0; i < std::ssize(values); ++i)
        values[i] *= static_cast<float>(lengths[i / stride % count] / std::sqrt(squares[i / stride % count]));
    return values;
}

/// The weight over u·Wv, which is the stored estimate of its largest singular value.
Folded overSpectralNorm(const Parts& parts) {
    std::vector<float> values = parts[0]->floats();
    const std::vector<float> u = parts[1]->floats();
    const std::vector<float> v = parts[2]->floats();
    if (parts[0]->shape().empty() || parts[0]->shape()[0] != std::ssize(u) || values.size() != u.size() * v.size())
        return std::nullopt;
    double sigma = 0;
    for (std::size_t i = 0; i < values.size(); ++i)
        sigma += static_cast<double>(u[i / v.size()]) * values[i] * v[i % v.size()];
    return mapped(values, [&](float value) { return static_cast<float>(value / sigma); });
}

struct Folding {
    std::string_view origin;
    /// What stands before and behind the tensor's name in the key of each part. The first part has its shape.
    std::string_view before;
    std::vector<std::string_view> endings;
    Folded (*fold)(const Parts&);
};

std::vector<Folding> foldings() {
    return {{"pruning", "", {"_orig", "_mask"}, masked},
            {"spectral_norm", "", {"_orig", "_u", "_v"}, overSpectralNorm},
            {"weight_norm", "", {"_v", "_g"}, withLengths},
            {"spectral_norm", "parametrizations.", {".original", ".0._u", ".0._v"}, overSpectralNorm},
            {"weight_norm", "parametrizations.", {".original1", ".original0"}, withLengths}};
}

/// Adds to the repair, if `key` is the first of all the parts that this folding needs.
bool fold(const StateDict& file, const std::string& key, const Folding& folding, Repair& repair) {
    if (!key.ends_with(folding.endings[0]))
        return false;
    const std::string stem = key.substr(0, key.size() - folding.endings[0].size());
    const auto [path, name] = splitKey(stem);
    const std::string within = path.empty() ? "" : path + '.';
    const Parts parts = mapped(folding.endings, [&](auto ending) { return findArray(file, concat(stem, ending)); });
    const auto isAbsent = [](const Array* part) { return !part || part->size() == 0; };
    if (!within.ends_with(folding.before) || std::ranges::any_of(parts, isAbsent))
        return false;
    Folded values = folding.fold(parts);
    if (!values)
        return false;
    const std::string whole = within.substr(0, within.size() - folding.before.size()) + name;
    repair.computed.push_back({whole, Array::ofFloats(parts[0]->shape(), std::move(*values))});
    for (const std::string_view ending : folding.endings)
        repair.renames.emplace_back(concat(stem, ending), ending == folding.endings[0] ? whole : "");
    // Older files hold the result too, as it was before their last step.
    if (findArray(file, whole))
        repair.renames.emplace_back(whole, "");
    return true;
}

} // namespace

std::optional<Repair> foldingRepair(const StateDict& file) {
    Repair repair{.kind = "fold"};
    std::vector<std::string> origins;
    for (const Folding& folding : foldings())
        for (const NamedArray& named : file)
            if (fold(file, named.name, folding, repair))
                addNew(origins, {std::string(folding.origin)});
    if (origins.empty())
        return std::nullopt;
    repair.description = concat("Compute ", listed(mapped(repair.computed, &NamedArray::name), 3),
                                " from the parts that ", listed(origins), " stored.");
    return repair;
}

} // namespace cairn
