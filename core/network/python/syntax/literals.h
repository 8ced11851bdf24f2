#pragma once

#include "core/base/value.h"

namespace cairn::python {

/// A token's value. Throws an Error for a complex number, or a whole one past 64 bits.
Value numberIn(std::string_view token);

/// The prefix of a string's token, in lower case, and what stands between its quotes.
std::pair<std::string, std::string_view> splitStringToken(std::string_view token);
std::string unescaped(std::string_view body);
/// A literal that reads back as this text, on one line.
std::string quoted(std::string_view text);

/// Of an f-string, or of the pattern of `str.format`.
struct StringPart {
    bool isField = false;
    /// Of plain text.
    std::string text;
    /// Of a field: what it shows, and what follows that, such as "!r" or ":02d".
    std::string_view source;
    std::string_view format;
};

std::vector<StringPart> splitFormatString(std::string_view body);

} // namespace cairn::python
