#include "core/network/python/syntax/literals.h"

#include "core/base/error.h"
#include "core/base/unicode.h"

#include <charconv>
#include <iomanip>

namespace cairn::python {
namespace {

template <typename Number, typename... Base>
bool readWhole(std::string_view text, Number& number, Base... base) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
    return error == std::errc() && end == text.data() + text.size();
}

/// The field whose opening brace is the first letter, and the length of it all.
std::pair<StringPart, std::size_t> fieldIn(std::string_view body) {
    int depth = 0;
    char quote = 0;
    std::size_t sourceEnd = 0;
    for (std::size_t at = 1; at < body.size(); ++at) {
        const char letter = body[at];
        if (quote != 0 || (sourceEnd == 0 && (letter == '"' || letter == '\''))) {
            quote = quote == 0 ? letter : quote == letter ? '\0' : quote;
            continue;
        }
        const std::string_view rest = body.substr(at);
        const bool showsItself = rest.starts_with("=}") || rest.starts_with("=:") || rest.starts_with("=!");
        if (depth == 0 && sourceEnd == 0 &&
            (letter == '}' || letter == ':' || showsItself || (letter == '!' && !rest.starts_with("!="))))
            sourceEnd = at;
        if (depth == 0 && letter == '}')
            return {{true, {}, body.substr(1, sourceEnd - 1), body.substr(sourceEnd, at - sourceEnd)}, at + 1};
        depth += letter == '(' || letter == '[' || letter == '{'   ? 1
                 : letter == ')' || letter == ']' || letter == '}' ? -1
                                                                   : 0;
    }
    throw Error("a brace in its text is never closed");
}

} // namespace

Value numberIn(std::string_view token) {
    std::string text = lowercased(token);
    std::erase(text, '_');
    const int base = text.starts_with("0x") ? 16 : text.starts_with("0o") ? 8 : text.starts_with("0b") ? 2 : 10;
    if (std::int64_t whole = 0; readWhole(std::string_view(text).substr(base == 10 ? 0 : 2), whole, base))
        return whole;
    if (double real = 0; text.find_first_of(".e") != std::string::npos && readWhole(text, real))
        return real;
    throw Error(inQuotes(token), " is not a number that Cairn computes with");
}

std::pair<std::string, std::string_view> splitStringToken(std::string_view token) {
    const std::size_t quote = token.find_first_of("\"'");
    const std::string_view rest = token.substr(quote);
    const std::size_t width = rest.size() >= 6 && rest[1] == rest[0] && rest[2] == rest[0] ? 3 : 1;
    return {lowercased(token.substr(0, quote)), rest.substr(width, rest.size() - 2 * width)};
}

std::string unescaped(std::string_view body) {
    constexpr std::string_view marks = "\\'\"abfnrtv0";
    constexpr std::string_view meanings{"\\'\"\a\b\f\n\r\t\v\0", marks.size()};
    std::string text;
    for (std::size_t at = 0; at < body.size(); ++at) {
        const char mark = body[at] == '\\' && at + 1 < body.size() ? body[at + 1] : ' ';
        const std::size_t digits = mark == 'x' ? 2 : mark == 'u' ? 4 : mark == 'U' ? 8 : 0;
        if (std::uint32_t code = 0; digits > 0 && readWhole(body.substr(at + 2, digits), code, 16) && code < 0x110000) {
            appendUtf8(text, code);
            at += digits + 1;
        } else if (const std::size_t known = marks.find(mark); known != std::string_view::npos) {
            text += meanings[known];
            ++at;
        } else if (mark == '\n') {
            ++at;
        } else {
            text += body[at];
        }
    }
    return text;
}

std::string quoted(std::string_view text) {
    std::string literal = "'";
    for (const char letter : text) {
        if (letter >= 0 && letter < ' ')
            literal += concat("\\x", std::hex, std::setfill('0'), std::setw(2), int{letter});
        else
            (literal += letter == '\'' || letter == '\\' ? "\\" : "") += letter;
    }
    return literal + '\'';
}

std::vector<StringPart> splitFormatString(std::string_view body) {
    std::vector<StringPart> parts(1);
    while (!body.empty()) {
        if (const bool isDoubled = body.starts_with("{{") || body.starts_with("}}"); isDoubled || body[0] != '{') {
            parts.back().text += body[0];
            body.remove_prefix(isDoubled ? 2 : 1);
            continue;
        }
        auto [field, length] = fieldIn(body);
        parts.push_back(std::move(field));
        parts.emplace_back();
        body.remove_prefix(length);
    }
    return parts;
}

} // namespace cairn::python
