#include "widgets/experiment/python_colours.h"

#include "widgets/base/theme.h"

#include <QSet>

namespace cairn {
namespace {

enum class Token { Word, Number, Text, Comment };

/// Where a string ends that is open at `at`. It clears `quote` if it closes on this line.
qsizetype endOfText(QStringView line, qsizetype at, OpenQuote& quote, int marks) {
    for (int run = 0; at < line.size(); ++at) {
        run = line[at] == quote ? run + 1 : 0;
        if (run == marks) {
            quote = 0;
            return at + 1;
        }
        at += line[at] == '\\' ? 1 : 0;
    }
    quote = marks == 1 ? 0 : quote;
    return line.size();
}

template <typename Take>
void scan(QStringView line, OpenQuote& quote, const Take& take) {
    for (qsizetype at = 0; at < line.size();) {
        const qsizetype start = at;
        const QChar first = line[at];
        if (quote != 0) {
            take(Token::Text, start, at = endOfText(line, at, quote, 3));
        } else if (first == '#') {
            take(Token::Comment, start, at = line.size());
        } else if (first == '"' || first == '\'') {
            const int marks = at + 2 < line.size() && line[at + 1] == first && line[at + 2] == first ? 3 : 1;
            quote = first.unicode();
            take(Token::Text, start, at = endOfText(line, at + marks, quote, marks));
        } else if (first.isLetterOrNumber() || first == '_') {
            while (at < line.size() &&
                   (line[at].isLetterOrNumber() || line[at] == '_' || (first.isDigit() && line[at] == '.')))
                ++at;
            take(first.isDigit() ? Token::Number : Token::Word, start, at);
        } else {
            ++at;
        }
    }
}

bool isKeyword(QStringView word) {
    static const QSet<QStringView> keywords{
        u"False",    u"None", u"True",   u"and",  u"as",   u"assert", u"async",   u"await",    u"break",
        u"class",    u"def",  u"del",    u"elif", u"else", u"except", u"finally", u"for",      u"from",
        u"global",   u"if",   u"import", u"in",   u"is",   u"lambda", u"not",     u"nonlocal", u"or",
        u"continue", u"pass", u"return", u"try",  u"with", u"raise",  u"while",   u"yield"};
    return keywords.contains(word);
}

} // namespace

QList<QTextLayout::FormatRange> pythonColours(QStringView line, OpenQuote& quote, const QPalette& palette) {
    QList<QTextLayout::FormatRange> ranges;
    QStringView before;
    scan(line, quote, [&](Token token, qsizetype start, qsizetype end) {
        const QStringView word = line.sliced(start, end - start);
        const bool isDefined = before == u"class" || before == u"def";
        before = word;
        const QColor hue = token == Token::Text     ? colours::good
                           : token == Token::Number ? colours::validation
                           : isKeyword(word)        ? colours::latest
                           : isDefined              ? colours::fit
                                                    : QColor();
        QTextCharFormat format;
        if (token == Token::Comment || word == u"self")
            format.setForeground(mutedText(palette));
        else if (hue.isValid())
            // A share of the text's own colour gives small type its contrast, in either theme.
            format.setForeground(blend(hue, palette.text().color(), 0.3));
        else
            return;
        ranges.append({static_cast<int>(start), static_cast<int>(end - start), format});
    });
    return ranges;
}

OpenQuote quoteAfter(QStringView line, OpenQuote quote) {
    if (line.contains(u"\"\"\"") || line.contains(u"'''"))
        scan(line, quote, [](Token, qsizetype, qsizetype) {});
    return quote;
}

} // namespace cairn
