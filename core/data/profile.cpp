#include "core/data/profile.h"

#include "core/base/lists.h"
#include "core/data/arrays/array_set.h"
#include "core/data/leaks.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace cairn {
namespace {

constexpr std::size_t bins = 24;

std::vector<LabelCount> countLabels(std::span<const std::string> labels, std::span<const std::int32_t> codes) {
    std::vector<LabelCount> counts = mapped(labels, [](const std::string& label) -> LabelCount { return {label}; });
    for (const std::int32_t code : codes)
        if (code >= 0)
            ++counts[code].count;
    return counts;
}

void profileNumbers(const std::vector<double>& numbers, ColumnProfile& profile) {
    double sum = 0;
    double count = 0;
    double least = INFINITY;
    double most = -least;
    for (const double value : numbers) {
        if (std::isfinite(value)) {
            sum += value;
            ++count;
            least = std::min(least, value);
            most = std::max(most, value);
        }
    }
    if (count == 0)
        return;
    std::tie(profile.mean, profile.least, profile.most) = std::tuple(sum / count, least, most);
    const double binsPerUnit = bins / (most - least);
    profile.bars.resize(std::isnormal(binsPerUnit) ? bins : 1);
    for (const double value : numbers)
        if (std::isfinite(value))
            ++profile
                  .bars[profile.bars.size() == 1
                            ? 0
                            : std::min(bins - 1, static_cast<std::size_t>((value - least) * binsPerUnit))]
                  .count;
}

ColumnProfile profileColumn(const Column& column) {
    ColumnProfile profile{column.name, column.kind, column.missing};
    if (column.kind == ColumnKind::Category) {
        profile.bars = countLabels(column.labels, column.codes);
        std::ranges::stable_sort(profile.bars, std::greater(), &LabelCount::count);
    } else {
        profileNumbers(column.numbers, profile);
    }
    if (profile.bars.size() == 1)
        profile.warning = "It is constant, so nothing can be learnt from it.";
    return profile;
}

/// Of a sample of its values, unless it is a column.
ColumnProfile profileArray(const StoredArray& array, const ArraySet& set) {
    if (const Column* column = findColumn(set.columns, array.name))
        return profileColumn(*column);
    ColumnProfile profile{array.name};
    if (!array.numbers)
        return profile;
    constexpr std::int64_t stretch = 1000;
    constexpr std::int64_t mostStretches = 200;
    const std::int64_t size = array.numbers->size();
    std::vector<double> sample;
    for (std::int64_t first = 0; first < size; first += std::max(stretch, size / mostStretches)) {
        std::vector<double> some(std::min(stretch, size - first));
        array.numbers->read(first, some);
        extend(sample, some);
    }
    profileNumbers(sample, profile);
    return profile;
}

/// SalePrice and sale_price end in "price", but poutcome does not end in "outcome".
bool endsInWord(const std::string& name, std::string_view word) {
    if (!lowercased(name).ends_with(word))
        return false;
    const std::size_t start = name.size() - word.size();
    const auto isLower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
    return start == 0 || !isLower(name[start]) || !isLower(name[start - 1]);
}

} // namespace

DataProfile profileData(const Part& part, const std::string& target, const Progress& progress) {
    DataProfile profile{part.rows()};
    if (part.images) {
        profile.classes = countLabels(part.images->classes, part.images->labels);
        return profile;
    }
    if (part.arrays) {
        for (const StoredArray& array : part.arrays->arrays) {
            const ColumnProfile& own = profile.columns.emplace_back(profileArray(array, *part.arrays));
            if (own.name == target && own.kind == ColumnKind::Category)
                profile.classes = own.bars;
        }
        return profile;
    }
    const Column* const targetColumn = findColumn(*part.table, target);
    const std::vector<Leak> leaks =
        targetColumn ? findLeaks(mapped(part.table->columns, [](const Column& column) { return &column; }),
                                 *targetColumn, part.rows())
                     : std::vector<Leak>();
    for (const Column& column : part.table->columns) {
        progress.update(std::ssize(profile.columns), std::ssize(part.table->columns));
        ColumnProfile& own = profile.columns.emplace_back(profileColumn(column));
        for (const Leak& leak : leaks)
            if (std::ranges::count(leak.columns, column.name) > 0)
                own.warning = leak.describe() + " Leave it out, unless it will be known when predicting.";
        if (&column == targetColumn && column.kind == ColumnKind::Category)
            profile.classes = own.bars;
    }
    return profile;
}

std::string likelyTarget(const Table& table) {
    std::vector<std::string> usable;
    for (const Column& column : table.columns | std::views::reverse)
        if (column.kind == ColumnKind::Number || column.kind == ColumnKind::Category)
            usable.push_back(column.name);
    for (const std::string_view word :
         {"target", "label", "y", "outcome", "price", "value", "species", "survived", "quality"})
        for (const std::string& name : usable)
            if (word == "y" ? lowercased(name) == word && name == usable.front() : endsInWord(name, word))
                return name;
    return usable.empty() ? "" : usable.front();
}

} // namespace cairn
