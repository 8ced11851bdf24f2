#include "core/network/notation/notation.h"

#include "core/base/lists.h"
#include "core/network/python/evaluator/arithmetic.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ranges>

namespace cairn {
namespace {

constexpr int deepestNesting = 32;
constexpr std::size_t longestText = 200'000;

bool isWordLetter(char letter) {
    return isDigit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

std::optional<Value> constantNamed(std::string_view word) {
    if (word == "None")
        return Value();
    if (word == "True" || word == "true")
        return Value(true);
    if (word == "False" || word == "false")
        return Value(false);
    return std::nullopt;
}

class Parser {
public:
    explicit Parser(std::string_view text) : m_text(text) {}

    std::vector<Call> calls() {
        std::vector<Call> found;
        while (skip(" \t\r\n,"), m_at < m_text.size()) {
            found.push_back(call(0));
            endItem('\0');
        }
        return found;
    }

private:
    char next() const { return m_at < m_text.size() ? m_text[m_at] : '\0'; }

    void skip(std::string_view letters = " \t\r") {
        while (m_at < m_text.size()) {
            if (next() == '#')
                m_at = std::min(m_text.find('\n', m_at), m_text.size());
            else if (letters.find(next()) != std::string_view::npos)
                ++m_at;
            else
                break;
        }
    }

    bool take(char letter) {
        skip();
        return next() == letter && ++m_at;
    }

    std::string_view word() {
        skip();
        const std::size_t start = m_at;
        while (isWordLetter(next()))
            ++m_at;
        return m_text.substr(start, m_at - start);
    }

    /// The word that comes next if `mark` follows it; otherwise nothing is read.
    std::string wordBefore(char mark, bool bracketed = false) {
        const std::size_t start = m_at;
        if (!bracketed || take('(')) {
            const std::string_view found = word();
            if (!found.empty() && (!bracketed || take(')')) && take(mark))
                return std::string(found);
        }
        m_at = start;
        return {};
    }

    [[noreturn]] void fail(std::string_view expected) const {
        const std::string_view before = m_text.substr(0, m_at);
        const std::string_view rest = m_text.substr(m_at, m_text.find_first_of(",\n", m_at + 1) - m_at);
        const std::size_t lineStart = before.rfind('\n') + 1;
        throw NotationError({m_at, rest.size()}, "Expected ", expected, " at line ",
                            std::count(before.begin(), before.end(), '\n') + 1, ", column ", m_at - lineStart + 1,
                            ", but ", rest.empty() ? "the text ends" : "found " + inQuotes(trimmed(rest)), '.');
    }

    void endItem(char closer) {
        skip();
        if (next() != ',' && next() != '\n' && next() != closer)
            fail(closer ? concat("a comma or '", closer, '\'') : "a comma or a new line");
    }

    template <typename ReadItem>
    void itemsUntil(char closer, int depth, ReadItem readItem) {
        if (depth > deepestNesting)
            fail(concat("at most ", deepestNesting, " levels of brackets"));
        while (skip(" \t\r\n,"), !take(closer)) {
            if (m_at >= m_text.size())
                fail(concat('\'', closer, '\''));
            readItem();
            endItem(closer);
        }
    }

    bool callComesNext() {
        const std::size_t start = m_at;
        bool isCall = !wordBefore(':').empty() || !wordBefore(':', true).empty();
        if (!isCall) {
            const std::string_view name = word();
            isCall = !name.empty() && !isDigit(name[0]) && !constantNamed(name);
        }
        m_at = start;
        return isCall;
    }

    Call call(int depth) {
        Call found;
        skip();
        found.span.offset = m_at;
        found.label = wordBefore(':', true);
        found.printed = !found.label.empty();
        if (!found.printed)
            found.label = wordBefore(':');
        // Of torch.nn.Linear, only the last word matters.
        do {
            skip();
            if (!isWordLetter(next()) || isDigit(next()))
                fail("a name");
            found.name = word();
            found.span.length = m_at - found.span.offset;
        } while (take('.'));
        if (take('(')) {
            itemsUntil(')', depth, [&] { argumentOf(found, depth); });
            found.span.length = m_at - found.span.offset;
        }
        return found;
    }

    void argumentOf(Call& parent, int depth) {
        std::string keyword = wordBefore('=');
        if (callComesNext()) {
            parent.children.push_back(call(depth + 1));
            parent.children.back().keyword = std::move(keyword);
        } else if (take('?')) {
            parent.arguments.push_back({std::move(keyword), std::nullopt});
        } else {
            parent.arguments.push_back({std::move(keyword), literal(depth + 1)});
        }
    }

    /// Such as 28 * 28, if that comes next.
    std::optional<Value> arithmetic() {
        std::size_t end = m_at;
        for (int open = 0; end < m_text.size() &&
                           std::string_view("0123456789.eE+-*/%() \t").find(m_text[end]) != std::string_view::npos;
             ++end) {
            open += m_text[end] == '(' ? 1 : m_text[end] == ')' ? -1 : 0;
            if (open < 0)
                break;
        }
        const std::string_view text = trimmed(m_text.substr(m_at, end - m_at));
        const auto isOperator = [&](std::size_t at) {
            return std::string_view("+-*/%").find(text[at]) != std::string_view::npos &&
                   std::string_view("eE(").find(text[at - 1]) == std::string_view::npos;
        };
        if (text.empty() || std::ranges::count(text, '(') != std::ranges::count(text, ')') ||
            std::ranges::none_of(std::views::iota(std::size_t{1}, text.size()), isOperator))
            return std::nullopt;
        try {
            Value result = python::calculate(text);
            m_at += text.size();
            return result;
        } catch (const Error&) {
            fail("arithmetic that gives a number");
        }
    }

    Value literal(int depth) {
        skip();
        if (const std::optional<Value> result = arithmetic())
            return *result;
        const char first = next();
        if (take('(') || take('[')) {
            std::vector<Value> items;
            itemsUntil(first == '(' ? ')' : ']', depth, [&] { items.push_back(literal(depth + 1)); });
            return first == '(' ? Value::tuple(std::move(items)) : Value::list(std::move(items));
        }
        if (first == '"' || first == '\'') {
            const std::size_t end = m_text.find(first, m_at + 1);
            if (end == std::string_view::npos)
                fail("text with a closing quote");
            const std::size_t start = std::exchange(m_at, end + 1) + 1;
            return std::string(m_text.substr(start, end - start));
        }
        const std::size_t start = m_at;
        if (const std::optional<Value> constant = constantNamed(word()))
            return *constant;
        m_at = start;
        return number();
    }

    Value number() {
        const char* const start = m_text.data() + m_at;
        const char* const end = m_text.data() + m_text.size();
        double real = 0;
        const auto asReal = std::from_chars(start, end, real);
        if (asReal.ec != std::errc() || !std::isfinite(real))
            fail("a value");
        m_at += asReal.ptr - start;
        std::int64_t whole = 0;
        const auto asWhole = std::from_chars(start, end, whole);
        return asWhole.ec == std::errc() && asWhole.ptr == asReal.ptr ? Value(whole) : Value(real);
    }

    std::string_view m_text;
    std::size_t m_at = 0;
};

std::string formatIndented(const Call& call, const std::optional<std::string>& indent) {
    const std::optional<std::string> inner = indent ? std::optional(*indent + "  ") : std::nullopt;
    std::vector<std::string> parts;
    parts.reserve(call.arguments.size() + call.children.size());
    for (const auto& [keyword, value] : call.arguments)
        parts.push_back((keyword.empty() ? "" : keyword + "=") + (value ? formatLiteral(*value) : "?"));
    for (const Call& child : call.children)
        parts.push_back(formatIndented(child, inner));
    const std::string head =
        concat(call.keyword, call.keyword.empty() ? "" : "=", call.label, call.label.empty() ? "" : ": ", call.name);
    if (inner && !call.children.empty())
        return concat(head, "(\n", *inner, joined(parts, "\n" + *inner), '\n', *indent, ')');
    return concat(parts.empty() ? head : concat(head, '(', joined(parts), ')'),
                  indent && !call.comment.empty() ? "  # " + call.comment : "");
}

} // namespace

std::vector<Call> parseCalls(std::string_view text) {
    if (text.size() > longestText)
        throw Error("The text is longer than the limit of ", formatCount(longestText), " characters.");
    return Parser(text).calls();
}

Call parseCall(std::string_view text, std::string_view what) {
    std::vector<Call> calls = parseCalls(text);
    if (calls.size() != 1)
        throw Error("Expected exactly one ", what, ", but found ", inQuotes(text), '.');
    return std::move(calls[0]);
}

std::string formatLiteral(const Value& value) {
    if (const auto* sequence = value.getIf<Sequence>()) {
        const std::vector<std::string> items = mapped(sequence->items, formatLiteral);
        return sequence->kind == Sequence::Kind::Tuple ? concat('(', joined(items), ')')
                                                       : concat('[', joined(items), ']');
    }
    const auto* real = value.getIf<double>();
    return real ? formatExact(*real) : summary(value);
}

std::string formatCall(const Call& call) {
    return formatIndented(call, std::nullopt);
}

std::string formatCalls(const std::vector<Call>& calls) {
    const std::vector<std::string> lines = mapped(calls, [](const Call& call) { return formatIndented(call, ""); });
    return joined(lines, "\n");
}

void forEachCall(std::vector<Call>& calls, const std::function<void(Call&)>& visit) {
    for (Call& call : calls) {
        visit(call);
        forEachCall(call.children, visit);
    }
}

} // namespace cairn
