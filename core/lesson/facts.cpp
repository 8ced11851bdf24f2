#include "core/lesson/facts.h"

#include "core/base/error.h"
#include "core/base/lists.h"

#include <muParser.h>

namespace cairn {

double Facts::evaluate(const Phrase& expression) const {
    try {
        mu::Parser parser;
        parser.DefineNameChars("0123456789_.abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
        for (const auto& [name, number] : m_numbers)
            parser.DefineConst(name, number);
        parser.SetExpr(expression.text);
        return parser.Eval();
    } catch (const mu::Parser::exception_type& error) {
        const std::vector<std::string> names = mapped(m_numbers, [](const auto& fact) { return fact.first; });
        throw Error(expression.place, ": ", inQuotes(expression.text), " cannot be worked out. ", error.GetMsg(),
                    error.GetCode() == mu::ecUNASSIGNABLE_TOKEN ? ' ' + suggestion(error.GetToken(), names) : "");
    }
}

std::string Facts::fill(const Phrase& phrase) const {
    std::string filled;
    std::string_view rest = phrase.text;
    for (std::size_t open = 0; (open = rest.find('{')) != std::string_view::npos;) {
        const std::size_t close = rest.find('}', open);
        if (close == std::string_view::npos)
            throw Error(phrase.place, ": a { is never closed.");
        std::string inside(trimmed(rest.substr(open + 1, close - open - 1)));
        filled += rest.substr(0, open);
        rest.remove_prefix(close + 1);
        if (m_texts.contains(inside)) {
            filled += m_texts.at(inside);
        } else if (inside.ends_with('%')) {
            inside.pop_back();
            const double percent = 100 * evaluate({inside, phrase.place});
            filled += (std::abs(percent) >= 10 && std::abs(percent) < 1e9 ? formatCount(std::llround(percent))
                                                                          : concat(std::round(percent * 10) / 10)) +
                      '%';
        } else {
            const double number = evaluate({inside, phrase.place});
            filled += number == std::round(number) && std::abs(number) < 1e15 ? formatCount(std::llround(number))
                                                                              : formatScore(number);
        }
    }
    return filled.append(rest);
}

} // namespace cairn
