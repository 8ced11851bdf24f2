#pragma once

#include <charconv>
#include <memory>
#include <optional>
#include <string_view>

namespace cairn {

/// Nothing unless the whole text is one number, as a program writes it.
template <typename Number = double>
std::optional<Number> parseNumber(std::string_view text, auto... base) {
    Number number{};
    const char* const end = std::to_address(text.end());
    const auto read = std::from_chars(std::to_address(text.begin()), end, number, base...);
    return read.ec == std::errc() && read.ptr == end ? std::optional(number) : std::nullopt;
}

} // namespace cairn
