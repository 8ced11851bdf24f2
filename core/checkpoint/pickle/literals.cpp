#include "core/checkpoint/pickle/literals.h"

#include "core/base/parse_number.h"
#include "core/base/unicode.h"
#include "core/checkpoint/failure.h"

#include <algorithm>

namespace cairn {
namespace {

[[noreturn]] void failOn(std::string_view literal) {
    failDamaged("its pickle has ", inQuotes(validUtf8(literal.substr(0, 40))), " in place of a number or a string");
}

/// Removes `count` hexadecimal digits from the front of `text`.
std::uint32_t takeHex(std::string_view& text, std::size_t count) {
    const auto number = parseNumber<std::uint32_t>(text.substr(0, count), 16);
    if (!number || text.size() < count)
        failOn(text);
    text.remove_prefix(count);
    return *number;
}

char takeLetter(std::string_view& text) {
    const char letter = text.front();
    text.remove_prefix(1);
    return letter;
}

Value bigInteger(Value spelling) {
    return Object{"int", Value::tuple({std::move(spelling)})};
}

} // namespace

Value decimalInteger(std::string_view digits) {
    if (digits.ends_with('L'))
        digits.remove_suffix(1);
    if (const auto number = parseNumber<std::int64_t>(digits))
        return *number;
    if (digits.size() < 2 || digits.find_first_not_of("0123456789", digits.starts_with('-')) != std::string_view::npos)
        failOn(digits);
    return bigInteger(std::string(digits));
}

Value binaryInteger(const Bytes& bytes) {
    // Conversion takes quadratic time, and nobody reads a number of more digits than this.
    if (bytes.size() > 64)
        return bigInteger(bytes);
    const bool negative = bytes.size() > 0 && bytes.span().back() >= std::byte{0x80};
    std::string digits = "0"; // Least significant first.
    const auto multiplyAndAdd = [&](int factor, int carry) {
        for (char& digit : digits) {
            carry += (digit - '0') * factor;
            digit = static_cast<char>('0' + carry % 10);
            carry /= 10;
        }
        for (; carry > 0; carry /= 10)
            digits += static_cast<char>('0' + carry % 10);
    };
    for (std::size_t i = bytes.size(); i-- > 0;)
        multiplyAndAdd(256, std::to_integer<int>(negative ? ~bytes.data()[i] : bytes.data()[i]));
    if (negative) {
        multiplyAndAdd(1, 1);
        digits += '-';
    }
    std::ranges::reverse(digits);
    return decimalInteger(digits);
}

double decimalFloat(std::string_view digits) {
    const auto number = parseNumber<double>(digits);
    if (!number)
        failOn(digits);
    return *number;
}

std::string quotedString(std::string_view line) {
    if (line.size() < 2 || line.front() != line.back() || (line.front() != '\'' && line.front() != '"'))
        failOn(line);
    std::string bytes;
    for (line = line.substr(1, line.size() - 2); !line.empty();) {
        char letter = takeLetter(line);
        if (letter == '\\' && !line.empty()) {
            letter = takeLetter(line);
            if (const std::size_t control = std::string_view("nrt").find(letter); control != std::string_view::npos)
                letter = "\n\r\t"[control];
            else if (letter == 'x')
                letter = static_cast<char>(takeHex(line, 2));
        }
        bytes += letter;
    }
    return bytes;
}

std::string escapedUnicode(std::string_view line) {
    std::string text;
    while (!line.empty()) {
        char32_t character = static_cast<unsigned char>(takeLetter(line));
        if (character == '\\' && (line.starts_with('u') || line.starts_with('U'))) {
            const std::size_t digits = takeLetter(line) == 'u' ? 4 : 8;
            character = takeHex(line, digits);
        }
        appendUtf8(text, character);
    }
    return text;
}

} // namespace cairn
