#include "core/network/python/syntax/tokens.h"

#include "core/base/text.h"

#include <algorithm>

namespace cairn::python {
namespace {

using enum Token::Kind;

bool isWordLetter(char letter) {
    return isDigit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter & 0x80) != 0;
}

class Tokenizer {
public:
    Tokenizer(std::string_view source, int line) : m_source(source), m_line(line) {}

    std::vector<Token> run() && {
        while (m_at < m_source.size()) {
            if (m_startsLine)
                readIndentation();
            else
                readToken();
        }
        if (!m_startsLine)
            add(NewLine, 0);
        for (; m_indents.size() > 1; m_indents.pop_back())
            add(Dedent, 0);
        add(End, 0);
        return std::move(m_tokens);
    }

private:
    char at(std::size_t place) const { return place < m_source.size() ? m_source[place] : '\0'; }
    bool comes(std::string_view text) const { return m_source.substr(m_at).starts_with(text); }
    std::size_t lineEnd() const { return std::min(m_source.find('\n', m_at), m_source.size()); }

    void add(Token::Kind kind, std::size_t length) {
        const std::string_view text = m_source.substr(m_at, length);
        m_tokens.push_back({kind, text, m_line});
        m_line += static_cast<int>(std::ranges::count(text, '\n'));
        m_at += text.size();
    }

    void readIndentation() {
        std::size_t width = 0;
        for (; at(m_at) == ' ' || at(m_at) == '\t' || at(m_at) == '\f' || at(m_at) == '\r'; ++m_at)
            width = at(m_at) == '\t' ? width / 8 * 8 + 8 : at(m_at) == ' ' ? width + 1 : width;
        if (m_at == lineEnd() || comes("#")) {
            m_at = std::min(lineEnd() + 1, m_source.size());
            ++m_line;
            return;
        }
        m_startsLine = false;
        if (width > m_indents.back()) {
            m_indents.push_back(width);
            add(Indent, 0);
        } else if (!std::ranges::binary_search(m_indents, width)) {
            add(Bad, 0);
        } else {
            for (; m_indents.back() > width; m_indents.pop_back())
                add(Dedent, 0);
        }
        // A notebook's shell commands and magics need not even close their quotes.
        if (comes("!") || comes("%"))
            add(Bad, lineEnd() - m_at);
    }

    void readLineBreak() {
        const std::string_view next = trimmed(m_source.substr(m_at + 1, 100));
        // A bracket that is never closed must not swallow the rest of the file.
        if (m_brackets > 0 && (next.starts_with("class ") || next.starts_with("def "))) {
            m_brackets = 0;
            add(Bad, 0);
        }
        m_startsLine = m_brackets == 0;
        if (m_startsLine)
            return add(NewLine, 1);
        ++m_at;
        ++m_line;
    }

    void readString(std::size_t quoteAt) {
        const std::string triple(3, at(quoteAt));
        const std::string closer = m_source.substr(quoteAt, 3) == triple ? triple : triple.substr(2);
        for (std::size_t end = quoteAt + closer.size(); end < m_source.size(); end += at(end) == '\\' ? 2 : 1) {
            if (m_source.substr(end).starts_with(closer))
                return add(String, end + closer.size() - m_at);
            if (at(end) == '\n' && closer.size() == 1)
                return add(Bad, end - m_at);
        }
        add(Bad, m_source.size() - m_at);
    }

    void readNumber() {
        std::size_t end = m_at;
        while (isWordLetter(at(end)) || at(end) == '.' ||
               ((at(end) == '-' || at(end) == '+') && (at(end - 1) | 0x20) == 'e' && !comes("0x")))
            ++end;
        // 1if x else 2
        const std::string_view text = m_source.substr(m_at, end - m_at);
        add(Number, text.ends_with("if") ? text.size() - 2 : text.size());
    }

    void readWord() {
        std::size_t end = m_at;
        while (isWordLetter(at(end)))
            ++end;
        const std::string_view word = m_source.substr(m_at, end - m_at);
        if ((at(end) == '"' || at(end) == '\'') && word.size() <= 2 &&
            word.find_first_not_of("rRbBuUfF") == std::string_view::npos)
            readString(end);
        else
            add(Word, word.size());
    }

    void readOperator() {
        for (const std::string_view mark : {"**=", "//=", ">>=", "<<=", "...", "**", "//", ">>", "<<", "->"})
            if (comes(mark))
                return add(Operator, mark.size());
        const auto isOneOf = [&](std::string_view marks) { return marks.find(at(m_at)) != std::string_view::npos; };
        if (isOneOf("+-*/%@&|^<>=!:") && at(m_at + 1) == '=')
            return add(Operator, 2);
        m_brackets = std::max(0, m_brackets + (isOneOf("([{") ? 1 : isOneOf(")]}") ? -1 : 0));
        add(isOneOf("+-*/%@&|^~<>=()[]{},:;.") ? Operator : Bad, 1);
    }

    void readToken() {
        const char letter = at(m_at);
        if (letter == ' ' || letter == '\t' || letter == '\r' || letter == '\f') {
            ++m_at;
        } else if (letter == '#') {
            m_at = lineEnd();
        } else if (comes("\\\n") || comes("\\\r\n")) {
            m_at = lineEnd() + 1;
            ++m_line;
        } else if (letter == '\n') {
            readLineBreak();
        } else if (isDigit(letter) || (letter == '.' && isDigit(at(m_at + 1)))) {
            readNumber();
        } else if (letter == '"' || letter == '\'' || isWordLetter(letter)) {
            readWord();
        } else {
            readOperator();
        }
    }

    std::string_view m_source;
    int m_line;
    std::size_t m_at = 0;
    int m_brackets = 0;
    bool m_startsLine = true;
    std::vector<std::size_t> m_indents{0};
    std::vector<Token> m_tokens;
};

} // namespace

std::vector<Token> tokenize(std::string_view source, int firstLine) {
    return Tokenizer(source, firstLine).run();
}

} // namespace cairn::python
