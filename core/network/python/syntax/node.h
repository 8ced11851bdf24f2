#pragma once

#include "core/base/value.h"

namespace cairn::python {

/// A piece of Python's syntax. Beside each kind stand its `text`, in capitals, and its children.
struct Node {
    enum class Kind {
        /// For a part that is left out.
        Absent,
        Constant,      // in `constant`
        Ellipsis,      //
        Name,          // NAME
        FormatString,  // Constant and Field…
        Field,         // FORMAT value
        Tuple,         // items…
        List,          // items…
        Set,           // items…
        Dict,          // Pair and DoubleStarred…
        Pair,          // key value
        Starred,       // value
        DoubleStarred, // value
        Keyword,       // NAME value
        Attribute,     // NAME owner
        Subscript,     // owner index
        Slice,         // start stop step
        Call,          // callee arguments…
        Unary,         // OPERATOR operand
        Binary,        // OPERATOR left right
        Logical,       // OPERATOR left right
        Compare,       // first, then for each operator a Keyword with the next operand
        IfElse,        // condition then otherwise
        Comprehension, // BRACKET element, then For with two children and If with one
        Walrus,        // target value
        Yield,         // value, which is Starred for `yield from`
        Parameters,    // Parameter…
        Parameter,     // NAME default; the name keeps its stars, and may be just * or /
        Lambda,        // Parameters Return

        Block,      // statements…, of which an expression is one
        Assign,     // targets… value
        Augment,    // OPERATOR target value
        Annotated,  // target value
        If,         // condition Block Block
        While,      // condition Block Block
        For,        // target iterable Block Block
        Return,     // value
        Break,      //
        Continue,   //
        Function,   // NAME Parameters Block decorators…
        Class,      // NAME Tuple Block decorators…
        Import,     // MODULE Name, or MODULE alone
        ImportFrom, // MODULE, with its leading dots, and for each name a Keyword with the Name that it gets
        Global,     // Name…
        Nonlocal,   // Name…
        Assert,     // condition message
        Raise,      // value
        Try,        // Block, the Blocks of else and finally, Handler…
        Handler,    // types target Block
        With,       // manager target Block
        Delete,     // target
        Unreadable, // REASON, and the Names that it may assign
    };

    Kind kind = Kind::Absent;
    std::string text;
    std::vector<Node> children;
    Value constant;
    int line = 0;
    /// A part of the source, which must outlive it.
    std::string_view written;

    const Node& operator[](std::size_t index) const { return children.at(index); }
    std::span<const Node> from(std::size_t first) const { return std::span(children).subspan(first); }
    explicit operator bool() const { return kind != Kind::Absent; }
};

/// A Block. A statement that is not Python, or that Cairn does not read, is Unreadable, and matters only if it is run.
Node parseModule(std::string_view source, int firstLine = 1);
/// Throws an Error if the text is not one expression. The keywords of a call may have dots in them.
Node parseExpression(std::string_view source);

} // namespace cairn::python
