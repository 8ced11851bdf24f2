#include "core/data/reading/label_clues.h"

#include "core/data/reading/cells.h"
#include "core/data/reading/column_clues.h"

#include <QLocale>

#include <array>
#include <cmath>
#include <set>

namespace cairn::reading {

using namespace std::string_view_literals;

namespace {

/// The names that go with NA for North America, and with nothing else.
constexpr std::array worldRegions{"eu"sv,   "emea"sv, "apac"sv, "latam"sv, "apj"sv,  "anz"sv,   "mea"sv,
                                  "mena"sv, "euw"sv,  "eune"sv, "oce"sv,   "asia"sv, "aspac"sv, "japac"sv};
/// Codes of continents and markets that are no country's.
constexpr std::array otherPlaces{"oc"sv, "an"sv, "uk"sv, "ap"sv, "eur"sv, "row"sv, "sea"sv, "other"sv};
constexpr std::array answers{"yes"sv, "no"sv, "true"sv, "false"sv, "male"sv, "female"sv, "low"sv, "high"sv};

bool isAmong(std::span<const std::string_view> words, std::string_view word) {
    return std::ranges::find(words, word) != words.end();
}

bool isCountry(std::string_view code) {
    return code.size() == 2 && QLocale::codeToTerritory(QString::fromUtf8(code)) != QLocale::AnyTerritory;
}

} // namespace

bool holdsPaddedCodes(const TextCells& cells, const std::string& name) {
    std::int64_t padded = 0;
    std::int64_t others = 0;
    std::size_t shortest = std::string_view::npos;
    std::size_t longest = 0;
    for (std::size_t entry = 0; entry < cells.entries.size(); ++entry) {
        const std::string_view cell = cells.entries[entry];
        (isZeroPadded(cell) ? padded : others) += cells.counts[entry];
        shortest = std::min(shortest, cell.size());
        longest = std::max(longest, cell.size());
    }
    // Among numbers of all lengths, a rare padded one is a slip.
    if (padded == 0 || (shortest != longest && padded * 100 < others) || isQuantityName(name))
        return false;
    // Months, hours, days and minutes take two digits and a dozen values or more.
    return longest > 2 || cells.entries.size() < 12 || isCodeName(name);
}

bool holdsVersions(const TextCells& cells) {
    if (cells.entries.size() > mostLevels)
        return false;
    std::set<std::string_view> repeated;
    for (std::size_t entry = 0; entry < cells.entries.size(); ++entry) {
        const std::string_view cell = cells.entries[entry];
        // These show that some decimals were simply written to a fixed length.
        if (cell.ends_with(".00") || cell.ends_with(".50"))
            return false;
        if (cells.counts[entry] > 1)
            repeated.insert(cell);
    }
    return std::ranges::any_of(repeated, [&](std::string_view cell) {
        return cell.ends_with(".10") && repeated.contains(cell.substr(0, cell.size() - 1));
    });
}

bool holdsWordsAsLevels(const TextCells& cells, std::span<const double> valueOfEntry) {
    if (cells.entries.size() > mostLevels)
        return false;
    // Where there is a 0, "none" does not stand for it.
    const bool lacksZero = std::ranges::all_of(valueOfEntry, [](double value) {
        return std::isnan(value) || (value >= 1 && value <= 100 && value == std::trunc(value));
    });
    for (std::size_t entry = 0; entry < cells.entries.size(); ++entry) {
        const std::string_view cell = cells.entries[entry];
        if (cells.counts[entry] > 1 && meansNoValue(cell) &&
            (mentions(cell, {"inf"}) || (lacksZero && mentions(cell, {"none", "nil"}))))
            return true;
    }
    return false;
}

MeaningOfNa meaningOfNa(const TextCells& cells, std::string_view spelling, const std::string& name) {
    const std::size_t labels = cells.entries.size();
    if ((spelling != "NA" && spelling != "na") || labels == 0 || labels > 1000)
        return MeaningOfNa::Missing;
    const char firstLetter = spelling == "NA" ? 'A' : 'a';
    const auto isLetter = [&](char letter) { return letter >= firstLetter && letter < firstLetter + 26; };
    std::size_t codes = 0;
    std::size_t places = 0;
    std::size_t regions = 0;
    for (std::size_t entry = 0; entry < labels; ++entry) {
        const std::string_view cell = cells.entries[entry];
        const std::string lower = lowercased(cell);
        // A short word in small letters is a word, and in capitals a code.
        const std::size_t longest = spelling == "NA" ? 5 : 2;
        const bool isCased = std::ranges::all_of(cell, isLetter);
        codes += isCased && cell.size() >= 2 && cell.size() <= longest && !isAmong(answers, lower) ? 1 : 0;
        regions += isCased && isAmong(worldRegions, lower) ? 1 : 0;
        places += isAmong(worldRegions, lower) || isAmong(otherPlaces, lower) || (isCased && isCountry(cell)) ? 1 : 0;
    }
    const bool isNamedForPlaces = mentions(name, {"country", "countries", "nation", "region", "continent", "market"});
    // Half of the codes of American states are also those of countries.
    const bool arePlaces =
        places * 5 >= labels * 4 && (places >= 3 || isNamedForPlaces) && !mentions(name, {"state", "province"});
    if (arePlaces || (regions > 0 && places * 2 >= labels) || regions > 1)
        return MeaningOfNa::Label;
    if (codes * 5 < labels * 4)
        return MeaningOfNa::Missing;
    // A column that leaves its missing cells empty means something else by NA.
    return labels >= 3 && cells.marks.front().count > 0 ? MeaningOfNa::Label : MeaningOfNa::ProbablyMissing;
}

} // namespace cairn::reading
