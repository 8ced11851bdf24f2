#include "core/network/python/syntax/expression_parser.h"

#include "core/base/error.h"
#include "core/network/python/syntax/literals.h"

#include <algorithm>
#include <array>

namespace cairn::python {
namespace {

constexpr int deepestNesting = 200;

bool isOneOf(std::string_view text, std::initializer_list<std::string_view> choices) {
    return std::ranges::find(choices, text) != choices.end();
}

bool isKeyword(std::string_view word) {
    return isOneOf(word, {"and",    "as",    "assert", "async", "await",  "break", "class", "continue",
                          "def",    "del",   "elif",   "else",  "except", "for",   "from",  "finally",
                          "global", "if",    "import", "in",    "is",     "not",   "or",    "nonlocal",
                          "pass",   "raise", "return", "try",   "while",  "with",  "yield", "lambda"});
}

/// From 0, for the loosest. It is -1 for anything but a binary operator below a power.
int levelOf(const Token& token) {
    constexpr std::array<std::string_view, 6> levels{" | ", " ^ ", " & ", " << >> ", " + - ", " * / // % @ "};
    if (token.kind != Token::Kind::Operator || token.text.find_first_of("|^&<>+-*/%@") != 0)
        return -1;
    const std::string spaced = ' ' + std::string(token.text) + ' ';
    const auto level = std::ranges::find_if(levels, [&](auto marks) { return marks.find(spaced) != marks.npos; });
    return level == levels.end() ? -1 : static_cast<int>(level - levels.begin());
}

} // namespace

void ExpressionParser::Nesting::deepen() {
    if (m_depth >= deepestNesting)
        throw Error("it is nested more than ", deepestNesting, " deep");
    ++m_depth;
}

void ExpressionParser::fail() const {
    using enum Token::Kind;
    const Token& found = peek();
    if (found.kind == Indent || (found.kind == Bad && found.text.empty()))
        throw Error("its indentation or its brackets are wrong");
    throw Error(found.kind == NewLine || found.text.empty() ? "it ends too early"
                                                            : inQuotes(found.text) + " is not expected there");
}

void ExpressionParser::expect(std::string_view text) {
    if (!take(text))
        fail();
}

bool ExpressionParser::startsExpression() const {
    const auto& [kind, text, line] = peek();
    if (kind == Token::Kind::Word)
        return !isKeyword(text) || isOneOf(text, {"not", "lambda", "yield"});
    return kind == Token::Kind::Number || kind == Token::Kind::String ||
           isOneOf(text, {"(", "[", "{", "-", "+", "~", "*", "..."});
}

Node ExpressionParser::ended(std::size_t start, Node node) const {
    std::size_t last = std::max(m_at, start + 1) - 1;
    while (last > start && (m_tokens[last].text.empty() || m_tokens[last].kind == Token::Kind::NewLine))
        --last;
    node.written = {m_tokens[start].text.begin(), m_tokens[last].text.end()};
    return node;
}

Node ExpressionParser::whole() {
    take(Token::Kind::Indent);
    Node node = expressions();
    take(Token::Kind::NewLine);
    take(Token::Kind::Dedent);
    if (peek().kind != Token::Kind::End)
        fail();
    return node;
}

Node ExpressionParser::name() {
    const std::size_t start = m_at;
    if (isKeyword(peek().text) || !take(Token::Kind::Word))
        fail();
    return make(start, Kind::Name, m_tokens[start].text);
}

Node ExpressionParser::expressions(bool areTargets) {
    const std::size_t start = m_at;
    Node first = item(areTargets);
    if (!comes(","))
        return first;
    Node tuple = make(start, Kind::Tuple, "", std::move(first));
    while (take(",") && startsExpression())
        tuple.children.push_back(item(areTargets));
    return ended(start, std::move(tuple));
}

Node ExpressionParser::item(bool isTarget) {
    const std::size_t start = m_at;
    if (take("*"))
        return make(start, Kind::Starred, "", isTarget ? binary(0) : expression());
    return isTarget ? binary(0) : expression();
}

Node ExpressionParser::expression() {
    const Nesting nesting(*this);
    const std::size_t start = m_at;
    if (take("lambda")) {
        Node taken = parameters(":");
        return make(start, Kind::Lambda, "lambda", std::move(taken), make(start, Kind::Return, "", expression()));
    }
    if (take("yield"))
        return make(start, Kind::Yield, "",
                    take("from")         ? make(start, Kind::Starred, "", expression())
                    : startsExpression() ? expressions()
                                         : Node());
    Node node = logical("or");
    if (node.kind == Kind::Name && take(":="))
        return make(start, Kind::Walrus, "", std::move(node), expression());
    if (!take("if"))
        return node;
    Node condition = logical("or");
    expect("else");
    return make(start, Kind::IfElse, "", std::move(condition), std::move(node), expression());
}

Node ExpressionParser::logical(std::string_view word) {
    Nesting nesting(*this);
    const std::size_t start = m_at;
    if (word == "not")
        return take(word) ? make(start, Kind::Unary, word, logical(word)) : comparison();
    const std::string_view tighter = word == "or" ? "and" : "not";
    Node node = logical(tighter);
    for (; take(word); nesting.deepen())
        node = make(start, Kind::Logical, word, std::move(node), logical(tighter));
    return node;
}

Node ExpressionParser::comparison() {
    const std::size_t start = m_at;
    const auto compares = [&] { return isOneOf(peek().text, {"<", ">", "==", "!=", "<=", ">=", "in", "is", "not"}); };
    Node first = binary(0);
    if (!compares())
        return first;
    Node node = make(start, Kind::Compare, "", std::move(first));
    while (compares()) {
        std::string_view mark = m_tokens[m_at++].text;
        if (mark == "not")
            expect("in");
        mark = mark == "not" ? "not in" : mark == "is" && take("not") ? "is not" : mark;
        node.children.push_back(make(start, Kind::Keyword, mark, binary(0)));
    }
    return ended(start, std::move(node));
}

Node ExpressionParser::binary(std::size_t level) {
    Nesting nesting(*this);
    const std::size_t start = m_at;
    Node node = unary();
    for (int next = 0; (next = levelOf(peek())) >= static_cast<int>(level); nesting.deepen()) {
        const std::string_view mark = m_tokens[m_at++].text;
        node = make(start, Kind::Binary, mark, std::move(node), binary(next + 1));
    }
    return node;
}

Node ExpressionParser::unary() {
    const std::size_t start = m_at;
    const auto operand = [this] {
        const Nesting nesting(*this);
        return unary();
    };
    if (take("-") || take("+") || take("~"))
        return make(start, Kind::Unary, m_tokens[start].text, operand());
    Node node = primary();
    if (take("**"))
        return make(start, Kind::Binary, "**", std::move(node), operand());
    return node;
}

Node ExpressionParser::primary() {
    Nesting nesting(*this);
    const std::size_t start = m_at;
    for (Node node = atom();; nesting.deepen()) {
        if (take(".")) {
            const std::string attribute = name().text;
            node = make(start, Kind::Attribute, attribute, std::move(node));
        } else if (take("(")) {
            node = make(start, Kind::Call, "", std::move(node));
            readArguments(node);
            node = ended(start, std::move(node));
        } else if (take("[")) {
            node = make(start, Kind::Subscript, "", std::move(node), subscript());
        } else {
            return node;
        }
    }
}

void ExpressionParser::readArguments(Node& call) {
    while (!comes(")")) {
        const std::size_t start = m_at;
        std::size_t length = 1;
        while (peek(length).text == "." && peek(length + 1).kind == Token::Kind::Word)
            length += 2;
        if (peek().kind == Token::Kind::Word && peek(length).text == "=") {
            const std::string keyword(peek().text.begin(), peek(length - 1).text.end());
            m_at += length + 1;
            call.children.push_back(make(start, Kind::Keyword, keyword, expression()));
        } else if (take("**")) {
            call.children.push_back(make(start, Kind::DoubleStarred, "", expression()));
        } else {
            call.children.push_back(comprehension(start, "(", item()));
        }
        if (!take(","))
            break;
    }
    expect(")");
}

Node ExpressionParser::parameters(std::string_view closer) {
    Node all = make(m_at, Kind::Parameters);
    while (!comes(closer)) {
        const std::size_t start = m_at;
        std::string text(take("**") || take("*") || take("/") ? m_tokens[start].text : "");
        if (text.empty() || peek().kind == Token::Kind::Word)
            text += name().text;
        if (closer == ")" && take(":"))
            item();
        all.children.push_back(make(start, Kind::Parameter, text, take("=") ? expression() : Node()));
        if (!take(","))
            break;
    }
    expect(closer);
    return all;
}

Node ExpressionParser::subscript() {
    const auto index = [this] {
        const std::size_t start = m_at;
        Node first = comes(":") ? Node() : item();
        if (!take(":"))
            return first;
        Node stop = startsExpression() ? expression() : Node();
        Node step = take(":") && startsExpression() ? expression() : Node();
        return make(start, Kind::Slice, "", std::move(first), std::move(stop), std::move(step));
    };
    const std::size_t start = m_at;
    Node node = index();
    if (comes(",") || node.kind == Kind::Starred)
        node = make(start, Kind::Tuple, "", std::move(node));
    while (take(",") && !comes("]"))
        node.children.push_back(index());
    expect("]");
    return node;
}

/// The element itself, unless `for` follows it.
Node ExpressionParser::comprehension(std::size_t start, std::string_view bracket, Node element) {
    if (!comes("for"))
        return element;
    Node node = make(start, Kind::Comprehension, bracket, std::move(element));
    for (Nesting nesting(*this); comes("for") || comes("if"); nesting.deepen()) {
        if (take("if")) {
            node.children.push_back(make(start, Kind::If, "", logical("or")));
            continue;
        }
        expect("for");
        Node target = expressions(true);
        expect("in");
        node.children.push_back(make(start, Kind::For, "", std::move(target), logical("or")));
    }
    return ended(start, std::move(node));
}

Node ExpressionParser::bracketed(std::string_view opener, std::string_view closer) {
    const std::size_t start = m_at - 1;
    Node node = make(start, opener == "(" ? Kind::Tuple : opener == "[" ? Kind::List : Kind::Dict);
    while (!comes(closer)) {
        Node next = opener == "{" && take("**") ? make(start, Kind::DoubleStarred, "", binary(0)) : item();
        if (opener == "{" && take(":"))
            next = make(start, Kind::Pair, "", std::move(next), expression());
        const bool isEntry = next.kind == Kind::Pair || next.kind == Kind::DoubleStarred;
        if (node.children.empty() && (comes("for") || (opener == "(" && !comes(",")))) {
            next = comprehension(start, opener, std::move(next));
            expect(closer);
            return ended(start, std::move(next));
        }
        if (opener == "{" && node.children.empty() && !isEntry)
            node.kind = Kind::Set;
        if (isEntry != (node.kind == Kind::Dict))
            fail();
        node.children.push_back(std::move(next));
        if (!take(","))
            break;
    }
    expect(closer);
    return ended(start, std::move(node));
}

void ExpressionParser::readFields(std::string_view text, bool isRaw, Node& into) const {
    for (const StringPart& part : splitFormatString(text)) {
        if (!part.isField) {
            into.children.push_back({.kind = Kind::Constant, .constant = isRaw ? part.text : unescaped(part.text)});
            continue;
        }
        into.children.push_back({Kind::Field, std::string(part.format)});
        into.children.back().children.push_back(ExpressionParser(trimmed(part.source), into.line, m_depth + 1).whole());
    }
}

Node ExpressionParser::strings() {
    const std::size_t start = m_at;
    Node node = make(start, Kind::FormatString);
    for (; peek().kind == Token::Kind::String; ++m_at) {
        const auto [prefix, body] = splitStringToken(peek().text);
        const bool isRaw = prefix.find('r') != std::string::npos;
        if (prefix.find('f') != std::string::npos)
            readFields(body, isRaw, node);
        else
            node.children.push_back({.kind = Kind::Constant, .constant = isRaw ? std::string(body) : unescaped(body)});
    }
    if (node.children.size() == 1 && node[0].kind == Kind::Constant)
        node = {.kind = Kind::Constant, .constant = node[0].constant, .line = node.line};
    return ended(start, std::move(node));
}

Node ExpressionParser::atom() {
    const std::size_t start = m_at;
    if (peek().kind == Token::Kind::String)
        return strings();
    for (const auto& [opener, closer] : {std::pair{"(", ")"}, {"[", "]"}, {"{", "}"}})
        if (take(opener))
            return bracketed(opener, closer);
    if (take("..."))
        return make(start, Kind::Ellipsis);
    if (!take("None") && !take("True") && !take("False") && !take(Token::Kind::Number))
        return name();
    const std::string_view text = m_tokens[start].text;
    Node node = make(start, Kind::Constant);
    node.constant = text == "None"                      ? Value()
                    : text == "True" || text == "False" ? Value(text == "True")
                                                        : numberIn(text);
    return node;
}

Node parseExpression(std::string_view source) {
    return ExpressionParser(source).whole();
}

} // namespace cairn::python
