#include "core/data/labels.h"

#include "core/base/lists.h"
#include "core/base/parse_number.h"
#include "core/base/text.h"
#include "core/data/table.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

namespace cairn {
namespace {

double numberIn(const std::string& label) {
    return parseNumber(label).value_or(NAN);
}

std::string meaningOf(const std::string& label) {
    std::string pointed = label;
    std::ranges::replace(pointed, ',', '.');
    // Beyond this, different codes round to one double.
    constexpr double largest = 1e15;
    return std::abs(numberIn(pointed)) < largest ? numberText(numberIn(pointed)) : lowercased(label);
}

} // namespace

std::vector<std::string> sortedLabels(std::vector<std::string> labels) {
    std::ranges::sort(labels);
    if (std::ranges::all_of(labels, [](const std::string& label) { return std::isfinite(numberIn(label)); }))
        std::ranges::stable_sort(labels, {}, numberIn);
    return labels;
}

std::vector<std::int64_t> positionsAmong(std::span<const std::string> known, std::span<const std::string> labels,
                                         bool respelt) {
    // Format 1 could store two names as one, where they differed only in bytes that are not UTF-8.
    if (std::ranges::equal(known, labels))
        return rowsInOrder(std::ssize(known));
    const std::unordered_set<std::string_view> present(labels.begin(), labels.end());
    std::unordered_map<std::string_view, std::int64_t> byName;
    std::unordered_map<std::string, std::int64_t> byMeaning;
    for (std::int64_t position = 0; position < std::ssize(known); ++position) {
        byName.emplace(known[position], position);
        // A column that has both spellings means two things by them.
        const auto [entry, isOnly] = byMeaning.emplace(meaningOf(known[position]), position);
        if (!isOnly || !respelt || present.contains(known[position]))
            entry->second = -1;
    }
    return mapped(labels, [&](const std::string& label) {
        if (const auto exact = byName.find(label); exact != byName.end())
            return exact->second;
        const auto alike = byMeaning.find(meaningOf(label));
        return alike == byMeaning.end() ? -1 : alike->second;
    });
}

} // namespace cairn
