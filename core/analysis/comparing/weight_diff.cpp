#include "core/analysis/comparing/weight_diff.h"

#include "core/platform/parallel.h"

#include <algorithm>
#include <array>
#include <map>

namespace cairn {
namespace {

struct Sums {
    double largest = 0;
    double gaps = 0;
    double a = 0;
    double b = 0;
    double products = 0;

    void add(const Sums& more) {
        *this = {std::max(largest, more.largest), gaps + more.gaps, a + more.a, b + more.b, products + more.products};
    }
};

/// A stretch of one tensor, for one thread to take.
struct Piece {
    std::size_t tensor;
    std::int64_t first;
    std::int64_t count;
    Sums sums;
};

Sums sumsOf(const double* a, const double* b, std::int64_t count) {
    double largest = 0;
    double gaps = 0;
    double aa = 0;
    double bb = 0;
    double ab = 0;
#pragma omp simd reduction(max : largest) reduction(+ : gaps, aa, bb, ab)
    for (std::int64_t i = 0; i < count; ++i) {
        const double gap = std::abs(b[i] - a[i]);
        largest = gap > largest ? gap : largest;
        gaps += gap * gap;
        aa += a[i] * a[i];
        bb += b[i] * b[i];
        ab += a[i] * b[i];
    }
    return {largest, gaps, aa, bb, ab};
}

void measure(const TensorDiff& tensor, Piece& piece) {
    constexpr std::int64_t block = 2048;
    std::array<double, block> a{};
    std::array<double, block> b{};
    for (std::int64_t done = 0; done < piece.count; done += block) {
        const std::int64_t count = std::min(block, piece.count - done);
        tensor.a->read(piece.first + done, std::span(a).first(count));
        tensor.b->read(piece.first + done, std::span(b).first(count));
        piece.sums.add(sumsOf(a.data(), b.data(), count));
    }
}

std::vector<Sums> measureAll(const std::vector<TensorDiff>& tensors, const Progress& progress) {
    constexpr std::int64_t pieceSize = 1 << 20;
    std::vector<Piece> pieces;
    for (std::size_t i = 0; i < tensors.size(); ++i)
        for (std::int64_t first = 0; tensors[i].comparable() && first < tensors[i].a->size(); first += pieceSize)
            pieces.push_back({i, first, std::min(pieceSize, tensors[i].a->size() - first)});
    forEachInParallel(std::ssize(pieces), progress,
                      [&](std::int64_t i) { measure(tensors[pieces[i].tensor], pieces[i]); });
    std::vector<Sums> totals(tensors.size());
    for (const Piece& piece : pieces)
        totals[piece.tensor].add(piece.sums);
    return totals;
}

WeightDiff pairTensors(const StateDict& a, const StateDict& b) {
    std::map<std::string_view, const Array*> unpaired;
    for (const NamedArray& named : b)
        unpaired.emplace(named.name, &named.array);
    WeightDiff diff{.pairedByOrder = !a.empty() && a.size() == b.size() &&
                                     std::ranges::none_of(a, [&](auto& one) { return unpaired.contains(one.name); })};
    for (std::size_t i = 0; i < a.size(); ++i) {
        const auto partner = unpaired.extract(diff.pairedByOrder ? b[i].name : a[i].name);
        diff.tensors.push_back({a[i].name, a[i].array, partner ? std::optional(*partner.mapped()) : std::nullopt});
    }
    for (const NamedArray& named : b)
        if (unpaired.contains(named.name))
            diff.tensors.push_back({named.name, std::nullopt, named.array});
    return diff;
}

} // namespace

bool WeightDiff::identical() const {
    return !pairedByOrder && std::ranges::all_of(tensors, &TensorDiff::identical);
}

std::vector<std::string> WeightDiff::structure() const {
    std::vector<std::string> lines;
    if (pairedByOrder)
        lines.emplace_back("No key is in both, so the tensors are paired by their order.");
    for (const TensorDiff& tensor : tensors) {
        if (!tensor.a || !tensor.b)
            lines.push_back(concat(tensor.name, " is only in ", tensor.a ? "A." : "B."));
        else if (!tensor.comparable())
            lines.push_back(concat(tensor.name, " is ", formatShape(tensor.a->shape()), " in A and ",
                                   formatShape(tensor.b->shape()), " in B."));
        else if (tensor.a->dtype() != tensor.b->dtype())
            lines.push_back(concat(tensor.name, " is ", dtypeName(tensor.a->dtype()), " in A and ",
                                   dtypeName(tensor.b->dtype()), " in B."));
    }
    return lines;
}

WeightDiff diffWeights(const StateDict& a, const StateDict& b, const Progress& progress) {
    WeightDiff diff = pairTensors(a, b);
    const std::vector<Sums> totals = measureAll(diff.tensors, progress);
    for (std::size_t i = 0; i < totals.size(); ++i) {
        TensorDiff& tensor = diff.tensors[i];
        if (!tensor.comparable())
            continue;
        const Sums& sums = totals[i];
        tensor.identical = !(sums.gaps > 0) && *tensor.a == *tensor.b;
        tensor.norm = tensor.identical ? 0 : std::sqrt(sums.gaps);
        tensor.largest = std::isnan(tensor.norm) ? notMeasured : tensor.identical ? 0 : sums.largest;
        tensor.relative = tensor.identical ? 0 : tensor.norm / std::sqrt(sums.a);
        tensor.cosine = tensor.identical ? 1 : sums.products / std::sqrt(sums.a * sums.b);
    }
    return diff;
}

std::vector<TensorDiff> WeightDiff::ranked() const {
    std::vector<TensorDiff> sorted = tensors;
    std::ranges::stable_sort(sorted, std::greater(), [](const TensorDiff& tensor) {
        return !tensor.comparable()          ? -2
               : tensor.identical            ? -1
               : std::isnan(tensor.relative) ? INFINITY
                                             : tensor.relative;
    });
    return sorted;
}

} // namespace cairn
