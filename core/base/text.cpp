#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <vector>

namespace cairn {
namespace {

template <typename... Format>
std::string toChars(double value, Format... format) {
    std::array<char, 400> buffer;
    return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, format...).ptr};
}

std::size_t editDistance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
            diagonal = row[i];
            row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string inQuotes(std::string_view text) {
    return concat('\'', shortened(text, 200), '\'');
}

std::string joined(std::span<const std::string> parts, std::string_view separator) {
    std::string text;
    for (const std::string& part : parts)
        text.append(&part == parts.data() ? "" : separator).append(part);
    return text;
}

std::string listed(std::span<const std::string> parts, std::size_t most) {
    if (parts.size() < 2)
        return joined(parts);
    if (parts.size() > most)
        return concat(joined(parts.first(most)), " and ", parts.size() - most, " more");
    return concat(joined(parts.first(parts.size() - 1)), " and ", parts.back());
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lowercased(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower)
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    return lower;
}

bool mentions(std::string_view text, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words,
                               [lower = lowercased(text)](auto word) { return lower.find(word) != std::string::npos; });
}

std::string shortened(std::string_view text, std::size_t most) {
    if (text.size() <= most)
        return std::string(text);
    while (most > 0 && (static_cast<unsigned char>(text[most]) & 0xC0) == 0x80)
        --most;
    return concat(text.substr(0, most), "…");
}

std::string formatCount(std::int64_t count) {
    std::string text = std::to_string(count);
    for (auto at = std::ssize(text) - 3; at > (count < 0 ? 1 : 0); at -= 3)
        text.insert(at, ",");
    return text;
}

std::string counted(std::int64_t count, std::string_view singular, std::string_view plural) {
    if (count == 1)
        return concat("1 ", singular);
    return concat(formatCount(count), ' ', plural.empty() ? concat(singular, 's') : plural);
}

std::string formatFixed(double value, int decimals) {
    return toChars(value, std::chars_format::fixed, decimals);
}

std::string formatBytes(double bytes) {
    constexpr std::array units{"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
    std::size_t unit = 0;
    for (; bytes >= 1000 && unit + 1 < units.size(); ++unit)
        bytes /= 1000;
    return concat(formatFixed(bytes, unit > 0 && bytes < 10 ? 1 : 0), ' ', units[unit]);
}

std::string formatScore(double value) {
    const double size = std::abs(value);
    if (std::isnan(value))
        return "NaN";
    if (size >= 1000 && size < 1e9)
        return formatCount(std::llround(value));
    if (size >= 1e-3 && size < 1000)
        return formatFixed(value, 3 - static_cast<int>(std::floor(std::log10(size))));
    return toChars(value, std::chars_format::general, 4);
}

std::string formatPercent(double fraction) {
    return std::isfinite(fraction) ? formatFixed(100 * fraction, 2) + '%' : "–";
}

std::string formatDuration(double seconds) {
    const std::int64_t whole = std::llround(std::ceil(std::min(seconds, 1e12)));
    return whole < 60     ? concat(whole, " s")
           : whole < 3600 ? concat(whole / 60, " min ", whole % 60, " s")
                          : concat(whole / 3600, " h ", whole / 60 % 60, " min");
}

std::string formatExact(double value) {
    return std::isnan(value) ? "nan" : toChars(value);
}

std::string suggestion(std::string_view unknown, std::span<const std::string> known) {
    const std::string wanted = lowercased(unknown.substr(0, 200));
    const std::string* nearest = nullptr;
    std::size_t least = std::max<std::size_t>(2, wanted.size() / 3) + 1;
    for (const std::string& name : known) {
        const std::size_t distance = editDistance(wanted, lowercased(name));
        if (distance < least && distance < name.size()) {
            least = distance;
            nearest = &name;
        }
    }
    if (nearest)
        return concat("Did you mean ", inQuotes(*nearest), '?');
    return known.empty() ? "There are none to choose from." : concat("The choices are ", listed(known, 30), '.');
}

} // namespace cairn
