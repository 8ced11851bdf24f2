#include "core/data/reading/number_cell.h"

#include "core/data/reading/cells.h"

#include <QString>

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>

namespace cairn::reading {

using namespace std::string_view_literals;

namespace {

constexpr std::array signs{"%"sv, "US$"sv, "R$"sv, "A$"sv, "C$"sv, "$"sv,  "€"sv,  "£"sv,   "¥"sv,   "₹"sv,   "₩"sv,
                           "₽"sv, "₺"sv,   "₪"sv,  "¢"sv,  "zł"sv, "Kč"sv, "kr"sv, "USD"sv, "EUR"sv, "GBP"sv, "CHF"sv};

/// Takes `affix` off whichever end has it.
bool strip(std::string_view& text, std::string_view affix) {
    if (text.starts_with(affix))
        text.remove_prefix(affix.size());
    else if (text.ends_with(affix))
        text.remove_suffix(affix.size());
    else
        return false;
    text = withoutPadding(text);
    return true;
}

/// Full-width digits, narrow spaces and typographic signs, as their ASCII counterparts.
std::string typedPlainly(std::string_view cell) {
    QString text = QString::fromUtf8(cell).normalized(QString::NormalizationForm_KC);
    return text.replace(u'−', u'-').replace(u'–', u'-').replace(u'’', u'\'').toStdString();
}

/// Digits in groups: of three, or of two before the last as in India.
double groupedNumber(std::string_view text, char decimal) {
    std::size_t at = std::ranges::find_if_not(text, isDigit) - text.begin();
    if (at == text.size() || text[at] == decimal || text[at] == 'e' || text[at] == 'E')
        return plainNumber(text, decimal);
    const char separator = text[at];
    if (at == 0 || at > 3 || text.front() == '0' || ".,' "sv.find(separator) == std::string_view::npos)
        return NAN;
    std::string digits(text.substr(0, at));
    std::size_t group = 0;
    for (; at < text.size() && text[at] == separator; at += group + 1) {
        group = std::min(text.find_first_not_of("0123456789", at + 1), text.size()) - at - 1;
        if (group != 3 && (group != 2 || separator != ','))
            return NAN;
        digits.append(text.substr(at + 1, group));
    }
    return group == 3 ? plainNumber(digits.append(text.substr(at)), decimal) : NAN;
}

NumberReadings readDecorated(std::string_view text) {
    // Most cells have no sign at either end, and trying each one costs more than the number does.
    if (!text.empty() && isDigit(text.front()) && isDigit(text.back()))
        return {groupedNumber(text, '.'), groupedNumber(text, ',')};
    NumberReadings readings;
    bool negative = text.starts_with('(') && text.ends_with(')');
    if (negative)
        text = text.substr(1, text.size() - 2);
    negative = negative || strip(text, "-");
    const auto* const sign = std::ranges::find_if(signs, [&](std::string_view one) { return strip(text, one); });
    if (sign != signs.end()) {
        readings.sign = *sign;
        negative = negative || strip(text, "-");
    }
    if (text.starts_with('+'))
        text.remove_prefix(1);
    const double divisor = (negative ? -1.0 : 1.0) * (readings.sign == "%" ? 100 : 1);
    readings.withPoint = groupedNumber(text, '.') / divisor;
    readings.withComma = groupedNumber(text, ',') / divisor;
    return readings;
}

} // namespace

// Runs for nearly every cell of a file, and is much faster with the parser inlined.
[[gnu::flatten]] double plainNumber(std::string_view cell, char decimal) {
    double value = NAN;
    const char* const end = std::to_address(cell.end());
    const auto result =
        fast_float::from_chars_advanced(std::to_address(cell.begin()), end, value,
                                        fast_float::parse_options(fast_float::chars_format::general, decimal));
    return result.ec == std::errc() && result.ptr == end && std::isfinite(value) ? value : NAN;
}

NumberReadings readNumber(std::string_view cell) {
    if (cell.size() > 64)
        return {plainNumber(cell, '.'), plainNumber(cell, ',')};
    return std::ranges::all_of(cell, isAscii) ? readDecorated(cell) : readDecorated(typedPlainly(cell));
}

void DecimalVotes::add(const NumberReadings& readings) {
    if (readings.isNumber()) {
        point += std::isnan(readings.withComma) ? 1 : 0;
        comma += std::isnan(readings.withPoint) ? 1 : 0;
    }
}

char DecimalVotes::winner() const {
    if (point == comma)
        return 0;
    return point > comma ? '.' : ',';
}

char DecimalVotes::clearWinner() const {
    return std::min(point, comma) * 20 <= std::max(point, comma) ? winner() : '\0';
}

} // namespace cairn::reading
