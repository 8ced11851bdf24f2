#include "core/base/csv.h"

#include "core/base/parse_number.h"
#include "core/base/text.h"

#include <cmath>

namespace cairn {
namespace {

bool looksLikeFormula(std::string_view text) {
    const std::string_view start = trimmed(text);
    if (start.empty() || std::string_view("=+-@").find(start[0]) == std::string_view::npos)
        return text.starts_with('\t') || text.starts_with('\r');
    return !std::isfinite(parseNumber(text).value_or(NAN));
}

} // namespace

std::string csvText(std::string_view text) {
    std::string field = looksLikeFormula(text) ? concat('\'', text) : std::string(text);
    // Semicolons and tabs too, because many spreadsheets split on them.
    if (field.find_first_of(",;\t\"\r\n") == std::string::npos)
        return field;
    std::string quoted = "\"";
    for (const char letter : field)
        quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + '"';
}

} // namespace cairn
