#include "core/base/error.h"
#include "core/data/reading/cells.h"
#include "core/data/reading/splitter.h"

#include <QStringList>

#include <algorithm>
#include <set>

namespace cairn::reading {
namespace {

/// A stretch of character positions that is blank in every line of the table's head.
struct Gap {
    qsizetype start = 0;
    qsizetype end = 0;
};

class AlignedSplitter : public Splitter {
public:
    explicit AlignedSplitter(std::vector<Gap> gaps) : m_gaps(std::move(gaps)) {}

    bool feed(std::string_view text, double fraction, const RowVisitor& visit) override {
        for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
            m_line.append(text.substr(0, end));
            if (!visitLine(fraction, visit))
                return false;
        }
        if (m_line.append(text).size() > mostRowBytes)
            throw Error("Row ", formatCount(m_rows + 1), " is longer than the limit of ", formatBytes(mostRowBytes),
                        ". Save the table as CSV.");
        return true;
    }

    void finish(const RowVisitor& visit) override {
        if (!m_line.empty())
            visitLine(1, visit);
    }

private:
    /// A line that runs across a gap, such as a title, stays whole.
    std::vector<std::string> cut(const QString& line) const {
        std::vector<std::string> cells;
        qsizetype start = 0;
        for (const Gap gap : m_gaps) {
            // Cells may reach into the gap from either side, so the cut is at its widest blank.
            const qsizetype wide = line.indexOf(u"  ", gap.start);
            const qsizetype blank = wide >= 0 && wide < gap.end ? wide : line.indexOf(' ', gap.start);
            if (blank < 0 ? line.size() > gap.end : blank >= gap.end)
                return {m_line};
            const qsizetype end = blank < 0 ? line.size() : blank;
            cells.push_back(line.mid(start, end - start).toStdString());
            start = end;
        }
        cells.push_back(line.mid(start).toStdString());
        return cells;
    }

    bool visitLine(double fraction, const RowVisitor& visit) {
        const std::vector<std::string> cells = cut(QString::fromStdString(m_line).remove('\r'));
        std::vector<std::string_view> views(cells.size());
        std::ranges::transform(cells, views.begin(), withoutPadding);
        m_line.clear();
        return visit({views, ++m_rows, fraction});
    }

    std::vector<Gap> m_gaps;
    std::string m_line;
    std::int64_t m_rows = 0;
};

} // namespace

std::unique_ptr<Splitter> alignedSplitter(std::string_view head) {
    if (head.find_first_of("\t\"") != std::string_view::npos)
        return nullptr;
    const QStringList lines = QString::fromUtf8(head).remove('\r').split('\n', Qt::SkipEmptyParts);
    std::vector<bool> inked;
    std::set<qsizetype> wordCounts;
    qsizetype paddedLines = 0;
    for (const QString& line : lines) {
        // Titles and footers are prose, with single spaces.
        if (!line.trimmed().contains(u"  ") || line.startsWith('#'))
            continue;
        ++paddedLines;
        wordCounts.insert(line.simplified().count(' '));
        inked.resize(std::max<std::size_t>(inked.size(), line.size()));
        for (qsizetype at = 0; at < line.size(); ++at)
            inked[at] = inked[at] || line[at] != ' ';
    }
    std::vector<Gap> gaps;
    for (auto at = std::find(inked.begin(), inked.end(), true); at != inked.end();) {
        const auto start = std::find(at, inked.end(), false);
        at = std::find(start, inked.end(), true);
        if (at != inked.end())
            gaps.push_back({start - inked.begin(), at - inked.begin()});
    }
    // With fewer gaps than even the shortest line has, the blanks are ragged and not lined up.
    if (wordCounts.size() < 2 || paddedLines * 2 <= lines.size() || std::ssize(gaps) < *wordCounts.begin())
        return nullptr;
    return std::make_unique<AlignedSplitter>(std::move(gaps));
}

} // namespace cairn::reading
