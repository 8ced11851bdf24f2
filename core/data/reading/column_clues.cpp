#include "core/data/reading/column_clues.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <vector>

namespace cairn::reading {
namespace {

/// Counting from 1 is no sign of an identifier in something that is measured in steps.
bool isStepName(const std::string& name) {
    static const QRegularExpression steps(
        R"(^[xtn]$|(^|[^a-z])(time|hour|day|week|month|year|age|step|epoch)s?([^a-z]|$))",
        QRegularExpression::CaseInsensitiveOption);
    return QString::fromStdString(name).contains(steps);
}

/// "sale price" for SalePrice or sale_price2.
QString wordsOf(const std::string& name) {
    static const QRegularExpression joint(R"((?<=\p{Ll})(?=\p{Lu})|\P{L}+)");
    return QString::fromStdString(name).replace(joint, " ").toLower();
}

bool countsRows(std::span<const double> numbers) {
    return (numbers.front() == 0 || numbers.front() == 1) &&
           std::ranges::adjacent_find(numbers, [](double a, double b) { return b != a + 1; }) == numbers.end();
}

bool areMostlyDistinctIntegers(std::span<const double> numbers) {
    std::vector<double> sorted;
    std::ranges::copy_if(numbers, std::back_inserter(sorted), [](double number) { return !std::isnan(number); });
    if (std::ranges::any_of(sorted, [](double number) { return number != std::trunc(number); }))
        return false;
    std::ranges::sort(sorted);
    return std::ranges::unique(sorted).size() * 2 < sorted.size();
}

} // namespace

bool hasWord(const std::string& name, std::initializer_list<const char*> words) {
    return std::ranges::any_of(words,
                               [own = wordsOf(name).split(' ')](const char* word) { return own.contains(word); });
}

bool isIdentifierName(const std::string& name) {
    static const QRegularExpression identifier(
        R"([a-z](Id|ID)$|(?i)(^|[^a-z])(p|u|uu|gu|row|user|item|order|customer|patient)?id$|^id[^a-z])"
        R"(|^(index|idx|key|row ?(number|names?)|unnamed: 0)$)");
    return QString::fromStdString(name).contains(identifier);
}

bool isDateName(const std::string& name) {
    static const QRegularExpression date("[a-z]Date$|(?i)(^|[^a-z])(date|datum)([^a-z]|$)");
    return QString::fromStdString(name).contains(date);
}

bool isQuantityName(const std::string& name) {
    static const QRegularExpression quantity(
        R"(\b(time|hour|hr|hh|hhmm|hhmmss|minute|min|second|sec|day|dd|doy|week|wk|month|mnth|mon|mo|mm|year|yr|yy|age|)"
        R"(count|amount|price|cost|total|quantity|qty|score|weight|height|length|size|distance|duration|speed|temp|)"
        R"(temperature|pressure|income|salary)s?\b)");
    return wordsOf(name).contains(quantity) && !isCodeName(name);
}

bool isCodeName(const std::string& name) {
    static const QRegularExpression code(
        R"(code\b|\b(id|zip|postal|plz|fips|state|county|dept|department|class|label|type)\b)");
    return wordsOf(name).contains(code);
}

bool identifiesRows(std::span<const double> numbers, const std::string& name, std::size_t columnCount) {
    if (isIdentifierName(name))
        return areMostlyDistinctIntegers(numbers);
    // Beside one other column, a count is the only input there is.
    return numbers.size() >= 20 && columnCount > 2 && countsRows(numbers) && !isStepName(name);
}

} // namespace cairn::reading
