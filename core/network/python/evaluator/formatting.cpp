#include "core/network/python/evaluator/evaluator.h"
#include "core/network/python/syntax/literals.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace cairn::python {

std::optional<std::string> Evaluator::show(Any value, bool isRepr) {
    const Deeper deeper(*this);
    if (value.as<Text>())
        return isRepr ? quoted(textOf(value)) : textOf(value);
    if (value.isNone() || value.isFlag())
        return value.isNone() ? "None" : value.whole() ? "True" : "False";
    if (value.isWhole())
        return std::to_string(value.whole());
    if (value.isNumber()) {
        const double size = std::abs(value.real());
        std::array<char, 40> room{};
        const auto form =
            size == 0 || (size >= 1e-4 && size < 1e16) ? std::chars_format::fixed : std::chars_format::scientific;
        const std::string digits(room.data(),
                                 std::to_chars(room.data(), room.data() + room.size(), value.real(), form).ptr);
        return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
    }
    if (const Class* const type = value.as<Class>())
        return concat("<class '", type->name, "'>");
    if (const std::optional<Any> method = specialMethod(value, "__str__"))
        return show(call(*method));
    const List* const items = value.as<List>();
    if (!items || items->form > List::Form::Tuple)
        return std::nullopt;
    std::vector<std::string> parts;
    for (const Any member : itemsOf(value)) {
        const std::optional<std::string> part = show(member, true);
        if (!part)
            return std::nullopt;
        spend(4 + parts.emplace_back(*part).size() / 8);
    }
    return items->form == List::Form::List ? concat('[', joined(parts), ']')
                                           : concat('(', joined(parts), parts.size() == 1 ? ",)" : ")");
}

/// Only the formats that name layers are known: none, and a whole number with a width.
std::optional<std::string> Evaluator::formatted(Any value, std::string_view format) {
    if (format.empty() || format == "!r" || format == "!s" || format == ":s")
        return show(value, format == "!r");
    const std::string_view width = format.substr(1, format.size() - (format.ends_with('d') ? 2 : 1));
    if (!value.isWhole() || value.whole() < 0 || format[0] != ':' || width.size() > 2 ||
        !std::ranges::all_of(width, isDigit))
        return std::nullopt;
    const std::string digits = std::to_string(value.whole());
    const std::size_t least = width.empty() ? 0 : std::stoul(std::string(width));
    return std::string(std::max(least, digits.size()) - digits.size(), width.starts_with('0') ? '0' : ' ') + digits;
}

Any Evaluator::textOrUnknown(std::optional<std::string> shown) {
    return shown ? text(std::move(*shown)) : unknown("", "Cairn cannot work out this text.");
}

Any Evaluator::percentFormat(const std::string& pattern, Any values) {
    const std::vector<Any> all = typeOf(values) == builtinType("tuple") ? itemsOf(values) : std::vector{values};
    std::string whole;
    std::size_t next = 0;
    spend(pattern.size());
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        const bool isMarked = pattern[at] == '%';
        at += isMarked ? 1 : 0;
        if (!isMarked || pattern[at] == '%') {
            whole += pattern[at];
            continue;
        }
        const std::size_t end = std::min(pattern.find_first_not_of("0123456789", at), pattern.size());
        const std::string width = pattern.substr(at, end - at);
        const char letter = pattern[at = end];
        std::optional<std::string> part;
        if (next < all.size() && (letter == 'd' || letter == 'i'))
            part = formatted(all[next++], ':' + width);
        else if (next < all.size() && width.empty() && (letter == 's' || letter == 'r'))
            part = show(all[next++], letter == 'r');
        if (!part)
            return textOrUnknown(part);
        spend(part->size() / 8);
        whole += *part;
    }
    return text(std::move(whole));
}

} // namespace cairn::python
