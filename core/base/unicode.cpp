#include "core/base/unicode.h"

#include <array>
#include <bit>

namespace cairn {
namespace {

constexpr char32_t replacement = 0xFFFD;
constexpr char32_t byteEscapes = 0x10FE00;

bool isCharacter(char32_t character) {
    return character < 0xD800 || (character >= 0xE000 && character <= 0x10FFFF);
}

/// Removes the first character from `text`, or the first byte if no character starts there.
char32_t takeCharacter(std::string_view& text) {
    const auto lead = static_cast<unsigned char>(text.front());
    text.remove_prefix(1);
    if (lead < 0x80)
        return lead;
    const std::size_t following = std::countl_one(lead) - 1;
    if (following < 1 || following > 3 || following > text.size())
        return replacement;
    char32_t character = lead & (0x3FU >> following);
    for (const char byte : text.substr(0, following)) {
        if ((byte & 0xC0) != 0x80)
            return replacement;
        character = character << 6 | (byte & 0x3F);
    }
    constexpr std::array<char32_t, 4> smallest{0, 0x80, 0x800, 0x10000};
    if (character < smallest[following] || !isCharacter(character))
        return replacement;
    text.remove_prefix(following);
    return character;
}

/// `append` writes what stands for a byte that is not part of a valid character.
std::string withBytesReplaced(std::string_view text, void (*append)(std::string& out, unsigned char byte)) {
    std::string valid;
    valid.reserve(text.size());
    while (!text.empty()) {
        const std::string_view before = text;
        if (const char32_t character = takeCharacter(text);
            character == replacement && before.size() == text.size() + 1)
            append(valid, before.front());
        else
            appendUtf8(valid, character);
    }
    return valid;
}

} // namespace

void appendUtf8(std::string& out, char32_t character) {
    if (!isCharacter(character))
        character = replacement;
    const int following = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    out += static_cast<char>((following > 0 ? 0xFF80U >> following : 0) | character >> 6 * following);
    for (int shift = 6 * (following - 1); shift >= 0; shift -= 6)
        out += static_cast<char>(0x80 | (character >> shift & 0x3F));
}

std::string validUtf8(std::string_view text) {
    return withBytesReplaced(text, [](std::string& out, unsigned char /*byte*/) { appendUtf8(out, replacement); });
}

std::string withBytesSpeltOut(std::string_view text) {
    return withBytesReplaced(text, [](std::string& out, unsigned char byte) {
        constexpr std::string_view digits = "0123456789ABCDEF";
        out += {'\\', 'x', digits[byte >> 4], digits[byte & 15]};
    });
}

std::string withBytesEscaped(std::string_view text) {
    return withBytesReplaced(text, [](std::string& out, unsigned char byte) { appendUtf8(out, byteEscapes + byte); });
}

std::string withBytesRestored(std::string_view text) {
    std::string bytes;
    while (!text.empty()) {
        const std::string_view before = text;
        if (const char32_t character = takeCharacter(text); (character | 0x7F) == byteEscapes + 0xFF)
            bytes += static_cast<char>(character - byteEscapes);
        else
            bytes += before.substr(0, before.size() - text.size());
    }
    return bytes;
}

std::string latin1ToUtf8(std::string_view bytes) {
    std::string text;
    for (const char byte : bytes)
        appendUtf8(text, static_cast<unsigned char>(byte));
    return text;
}

std::optional<std::string> utf8ToLatin1(std::string_view text) {
    std::string bytes;
    while (!text.empty()) {
        const char32_t character = takeCharacter(text);
        if (character > 0xFF)
            return {};
        bytes += static_cast<char>(character);
    }
    return bytes;
}

} // namespace cairn
