#include "core/base/error.h"
#include "core/network/python/syntax/expression_parser.h"

namespace cairn::python {
namespace {

using enum Token::Kind;

/// Within a class, Python reads `__name` as `_Class__name`, and a state dict's keys show that.
void makePrivate(Node& body, const std::string& owner) {
    using enum Node::Kind;
    for (std::vector<Node*> waiting{&body}; !waiting.empty() && !owner.empty();) {
        Node& node = *waiting.back();
        waiting.pop_back();
        const bool isName =
            node.kind == Name || node.kind == Attribute || node.kind == Function || node.kind == Parameter;
        if (isName && node.text.starts_with("__") && !node.text.ends_with("__"))
            node.text.insert(0, '_' + owner);
        for (Node& child : node.children)
            waiting.push_back(&child);
    }
}

class StatementParser : public ExpressionParser {
public:
    using ExpressionParser::ExpressionParser;

    /// Up to the end of the source, or up to and with the Dedent that ends them.
    Node statements() {
        Node block = make(position(), Kind::Block);
        while (peek().kind != End && !take(Dedent)) {
            const std::size_t start = position();
            const std::size_t count = block.children.size();
            try {
                readStatement(block);
            } catch (const Error& error) {
                block.children.resize(count);
                block.children.push_back(unreadable(start, error.what()));
            }
        }
        return block;
    }

private:
    /// Passes over a line, and any block below it.
    Node unreadable(std::size_t start, std::string_view reason) {
        const int line = peek().line;
        moveTo(start);
        Node node = make(start, Kind::Unreadable, reason);
        node.line = line;
        int depth = 0;
        for (bool isOver = false; !isOver && peek().kind != End; moveTo(position() + 1)) {
            const std::string_view next = peek(1).text;
            const bool isDefinition = (comes("def") || comes("class")) && peek(1).kind == Word;
            if (isDefinition || (peek().kind == Word && next.ends_with('=') && next != "=="))
                node.children.push_back({Kind::Name, std::string(isDefinition ? next : peek().text)});
            depth += peek().kind == Indent ? 1 : peek().kind == Dedent ? -1 : 0;
            const bool goesOn = peek(1).kind == Indent || next == "else" || next == "elif" || next == "except";
            isOver = depth <= 0 && (peek().kind == NewLine || peek().kind == Dedent) && !goesOn;
        }
        return ended(start, std::move(node));
    }

    Node body() {
        const Nesting nesting(*this);
        expect(":");
        if (take(NewLine)) {
            if (!take(Indent))
                throw Error("nothing is indented below it");
            return statements();
        }
        Node block = make(position(), Kind::Block);
        readLine(block);
        return block;
    }

    Node bodyAfter(std::string_view word) { return take(word) ? body() : Node{Kind::Block}; }

    Node blockOf(Node statement) const { return make(position(), Kind::Block, "", std::move(statement)); }

    Node ifStatement(std::size_t start) {
        const Nesting nesting(*this);
        Node condition = expression();
        Node then = body();
        Node otherwise = take("elif") ? blockOf(ifStatement(position() - 1)) : bodyAfter("else");
        return make(start, Kind::If, "", std::move(condition), std::move(then), std::move(otherwise));
    }

    Node loop(std::size_t start, Kind kind) {
        Node node = make(start, kind, "", expressions(kind == Kind::For));
        if (kind == Kind::For) {
            expect("in");
            node.children.push_back(expressions());
        }
        node.children.push_back(body());
        node.children.push_back(bodyAfter("else"));
        return node;
    }

    Node tryStatement(std::size_t start) {
        Node node = make(start, Kind::Try, "", body(), Node(), Node());
        while (take("except")) {
            Node types = comes(":") ? Node() : expression();
            Node target = take("as") ? name() : Node();
            node.children.push_back(make(start, Kind::Handler, "", std::move(types), std::move(target), body()));
        }
        node.children[1] = bodyAfter("else");
        node.children[2] = bodyAfter("finally");
        return node;
    }

    Node withStatement(std::size_t start) {
        const Nesting nesting(*this);
        Node manager = expression();
        Node target = take("as") ? (comes("(") ? expression() : name()) : Node();
        Node inside = take(",") ? blockOf(withStatement(start)) : body();
        return make(start, Kind::With, "", std::move(manager), std::move(target), std::move(inside));
    }

    Node definition(std::size_t start) {
        std::vector<Node> decorators;
        while (take("@")) {
            decorators.push_back(expression());
            endLine();
        }
        const bool isClass = take("class");
        if (!isClass)
            expect("def");
        Node node = make(start, isClass ? Kind::Class : Kind::Function, name().text, Node{Kind::Tuple});
        if (!isClass) {
            expect("(");
            node.children[0] = parameters(")");
            if (take("->"))
                expression();
        } else if (take("(")) {
            readArguments(node.children[0]);
        }
        node.children.push_back(body());
        if (isClass)
            makePrivate(node.children[1],
                        node.text.substr(std::min(node.text.find_first_not_of('_'), node.text.size())));
        std::ranges::move(decorators, std::back_inserter(node.children));
        return node;
    }

    void readStatement(Node& block) {
        const std::size_t start = position();
        Node node = take("if")                                     ? ifStatement(start)
                    : take("for")                                  ? loop(start, Kind::For)
                    : take("while")                                ? loop(start, Kind::While)
                    : take("try")                                  ? tryStatement(start)
                    : take("with")                                 ? withStatement(start)
                    : comes("@") || comes("def") || comes("class") ? definition(start)
                                                                   : Node();
        if (node)
            block.children.push_back(ended(start, std::move(node)));
        else
            readLine(block);
    }

    void endLine() {
        if (!take(NewLine))
            fail();
    }

    void readLine(Node& block) {
        do {
            const std::size_t start = position();
            const std::size_t first = block.children.size();
            if (take("import")) {
                do {
                    block.children.push_back(make(start, Kind::Import, dottedName()));
                    if (take("as"))
                        block.children.back().children.push_back(name());
                } while (take(","));
            } else if (!take("pass")) {
                block.children.push_back(simpleStatement(start));
            }
            for (Node& node : std::span(block.children).subspan(first))
                node = ended(start, std::move(node));
        } while (take(";") && peek().kind != NewLine);
        endLine();
    }

    std::string dottedName() {
        std::string text = name().text;
        while (take("."))
            text += '.' + name().text;
        return text;
    }

    Node importFrom(std::size_t start) {
        Node node = make(start, Kind::ImportFrom);
        for (; comes(".") || comes("..."); moveTo(position() + 1))
            node.text += peek().text;
        if (!comes("import"))
            node.text += dottedName();
        expect("import");
        const bool isBracketed = take("(");
        do {
            const Node own = take("*") ? Node{Kind::Name, "*"} : name();
            node.children.push_back(make(start, Kind::Keyword, own.text, take("as") ? name() : own));
        } while (take(",") && !comes(")"));
        if (isBracketed)
            expect(")");
        return node;
    }

    Node optionalExpressions() { return startsExpression() ? expressions() : Node(); }

    Node simpleStatement(std::size_t start) {
        if (take("break"))
            return make(start, Kind::Break);
        if (take("continue"))
            return make(start, Kind::Continue);
        if (take("return"))
            return make(start, Kind::Return, "", optionalExpressions());
        if (take("del"))
            return make(start, Kind::Delete, "", expressions());
        if (take("from"))
            return importFrom(start);
        if (const Kind kind = comes("global") ? Kind::Global : Kind::Nonlocal; take("global") || take("nonlocal")) {
            Node node = make(start, kind, "", name());
            while (take(","))
                node.children.push_back(name());
            return node;
        }
        if (take("assert")) {
            Node condition = expression();
            return make(start, Kind::Assert, "", std::move(condition), take(",") ? expression() : Node());
        }
        if (take("raise")) {
            Node node = make(start, Kind::Raise, "", optionalExpressions());
            if (take("from"))
                expression();
            return node;
        }
        return assignment(start);
    }

    Node assignment(std::size_t start) {
        Node first = expressions();
        if (take(":")) {
            expression();
            return make(start, Kind::Annotated, "", std::move(first), take("=") ? expressions() : Node());
        }
        if (const std::string_view mark = peek().text; mark.size() > 1 && mark.ends_with('=') && take(Operator))
            return make(start, Kind::Augment, mark.substr(0, mark.size() - 1), std::move(first), expressions());
        if (!comes("="))
            return first;
        Node node = make(start, Kind::Assign, "", std::move(first));
        while (take("="))
            node.children.push_back(expressions());
        return node;
    }
};

} // namespace

Node parseModule(std::string_view source, int firstLine) {
    return StatementParser(source, firstLine).statements();
}

} // namespace cairn::python
