#pragma once

#include <cstdint>
#include <span>
#include <sstream>
#include <string>
#include <string_view>

namespace cairn {

template <typename... Parts>
std::string concat(const Parts&... parts) {
    std::ostringstream text;
    (text << ... << parts);
    return std::move(text).str();
}

/// 'text', for a user's name or value inside a message. Very long text is cut.
std::string inQuotes(std::string_view text);
std::string joined(std::span<const std::string> parts, std::string_view separator = ", ");
/// "a, b and c", or "a, b and 5 more" past `most` items.
std::string listed(std::span<const std::string> parts, std::size_t most = 8);
std::string_view trimmed(std::string_view text);
std::string lowercased(std::string_view text);
/// Whether the text holds any of these lower-case words, in whatever case.
bool mentions(std::string_view text, std::initializer_list<std::string_view> words);
/// At most `most` bytes of it, in whole UTF-8 characters, with an ellipsis if that is not all.
std::string shortened(std::string_view text, std::size_t most);

constexpr bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

/// 2,000
std::string formatCount(std::int64_t count);
/// "1 row", "2,000 rows". The plural is the singular with an s unless given.
std::string counted(std::int64_t count, std::string_view singular, std::string_view plural = {});
std::string formatFixed(double value, int decimals);
/// 1.4 MB
std::string formatBytes(double bytes);
/// Four significant digits, for people.
std::string formatScore(double value);
/// 91.20%, from a fraction; a dash for NaN.
std::string formatPercent(double fraction);
/// "45 s", "3 min 20 s", "2 h 5 min"
std::string formatDuration(double seconds);
/// The shortest text that reads back as the same double, for files.
std::string formatExact(double value);

/// The end of a message about an unknown name: "Did you mean 'x'?", or else the names to choose from.
std::string suggestion(std::string_view unknown, std::span<const std::string> known);

} // namespace cairn
