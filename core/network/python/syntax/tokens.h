#pragma once

#include <string_view>
#include <vector>

namespace cairn::python {

struct Token {
    enum class Kind { Word, Number, String, Operator, NewLine, Indent, Dedent, Bad, End };

    Kind kind;
    /// A part of the source. A string has its prefix and its quotes.
    std::string_view text;
    int line = 0;
};

/// It never fails: what is not Python becomes a Bad token, which spoils only its own statement.
std::vector<Token> tokenize(std::string_view source, int firstLine = 1);

} // namespace cairn::python
