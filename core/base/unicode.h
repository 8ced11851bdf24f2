#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cairn {

void appendUtf8(std::string& out, char32_t character);
/// The text itself, with U+FFFD for each byte that is not part of a valid character.
std::string validUtf8(std::string_view text);
/// The same with \xE9 and the like, for people to read: names that differ still differ.
std::string withBytesSpeltOut(std::string_view text);
/// The same with a private character from U+10FE80 to U+10FEFF, for files that hold only UTF-8. A path need not be it.
std::string withBytesEscaped(std::string_view text);
/// Undoes withBytesEscaped().
std::string withBytesRestored(std::string_view text);

/// Pickles before protocol 3 have no bytes, and write each byte as the character of that number.
std::string latin1ToUtf8(std::string_view bytes);
/// Nothing if the text has a character beyond U+00FF.
std::optional<std::string> utf8ToLatin1(std::string_view text);

} // namespace cairn
