#pragma once

#include "core/network/python/syntax/node.h"
#include "core/network/python/syntax/tokens.h"

namespace cairn::python {

/// Reads expressions from tokens. Whatever it cannot read throws an Error that finishes "Cairn cannot read this: ".
class ExpressionParser {
public:
    explicit ExpressionParser(std::string_view source, int firstLine = 1, int depth = 0)
        : m_tokens(tokenize(source, firstLine)), m_depth(depth) {}

    /// One expression, or a Tuple of several, and then the end of the source.
    Node whole();

protected:
    using Kind = Node::Kind;

    /// Counts levels of the tree while it lives, which keeps every walk over the tree within the stack.
    class Nesting {
    public:
        explicit Nesting(ExpressionParser& parser) : m_depth(parser.m_depth), m_before(m_depth) { deepen(); }
        Nesting(const Nesting&) = delete;
        Nesting& operator=(const Nesting&) = delete;
        ~Nesting() { m_depth = m_before; }
        void deepen();

    private:
        int& m_depth;
        int m_before;
    };

    const Token& peek(std::size_t ahead = 0) const { return m_tokens[std::min(m_at + ahead, m_tokens.size() - 1)]; }
    bool comes(std::string_view text) const { return peek().text == text; }
    bool take(std::string_view text) { return comes(text) && ++m_at; }
    bool take(Token::Kind kind) { return peek().kind == kind && ++m_at; }
    void expect(std::string_view text);
    [[noreturn]] void fail() const;
    bool startsExpression() const;
    std::size_t position() const { return m_at; }
    void moveTo(std::size_t position) { m_at = position; }

    /// A node that began at this position, and has just ended. It moves its children, which braces would copy.
    template <typename... Children>
    Node make(std::size_t start, Kind kind, std::string_view text = {}, Children&&... children) const {
        Node node{kind, std::string(text), {}, {}, m_tokens[start].line};
        node.children.reserve(sizeof...(children));
        (node.children.push_back(std::forward<Children>(children)), ...);
        return ended(start, std::move(node));
    }
    Node ended(std::size_t start, Node node) const;

    Node name();
    Node expression();
    /// With commas, a Tuple. Targets stop before `in`.
    Node expressions(bool areTargets = false);
    Node parameters(std::string_view closer);
    /// Appends them to the node, up to and with the closing bracket.
    void readArguments(Node& call);

private:
    Node item(bool isTarget = false);
    Node logical(std::string_view word);
    Node comparison();
    Node binary(std::size_t level);
    Node unary();
    Node primary();
    Node atom();
    Node bracketed(std::string_view opener, std::string_view closer);
    Node comprehension(std::size_t start, std::string_view bracket, Node element);
    Node subscript();
    Node strings();
    void readFields(std::string_view text, bool isRaw, Node& into) const;

    std::vector<Token> m_tokens;
    std::size_t m_at = 0;
    int m_depth;
};

} // namespace cairn::python
