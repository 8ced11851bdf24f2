#include "core/base/error.h"
#include "core/data/reading/cells.h"
#include "core/data/reading/splitter.h"

#include <csv.h>

#include <algorithm>
#include <cstring>

namespace cairn::reading {
namespace {

/// libcsv's callbacks only gather cells. Rows are visited once it has returned, so no exception crosses C code.
class DelimitedSplitter : public Splitter {
public:
    DelimitedSplitter(char delimiter, std::optional<RowHabits> habits) : m_atBlanks(delimiter == ' ') {
        if (habits)
            m_strays.emplace(delimiter, *habits);
        csv_init(&m_parser, CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
        csv_set_delim(&m_parser, delimiter);
        csv_set_blk_size(&m_parser, 1 << 16);
    }
    DelimitedSplitter(const DelimitedSplitter&) = delete;
    DelimitedSplitter& operator=(const DelimitedSplitter&) = delete;
    ~DelimitedSplitter() override { csv_free(&m_parser); }

    bool feed(std::string_view text, double fraction, const RowVisitor& visit) override {
        std::string spaced;
        if (m_atBlanks) {
            spaced = text;
            std::ranges::replace(spaced, '\t', ' ');
            text = spaced;
        }
        if (!m_strays)
            parse(text);
        else if (m_needsMending)
            parse(m_strays->mend(text, fraction == 1));
        else
            parseHopefully(text, fraction == 1);
        if (!visitRows(fraction, visit))
            return false;
        const std::size_t waiting = m_strays ? m_strays->waiting() : 0;
        if (waiting + m_used + m_cellEnds.size() + csv_get_buffer_size(&m_parser) > mostRowBytes)
            throw Error("Row ", formatCount(m_rows + 1), " is longer than the limit of ", formatBytes(mostRowBytes),
                        ". Look there for a quotation mark that is never closed.");
        return true;
    }

    void finish(const RowVisitor& visit) override {
        // Strict only now: before, it would refuse the inch mark in 5'10".
        csv_set_opts(&m_parser, CSV_STRICT | CSV_STRICT_FINI | CSV_EMPTY_IS_NULL);
        makeRoom(0);
        if (csv_fini(&m_parser, onCell, onRowEnd, this) != 0)
            throw Error("Row ", formatCount(m_rows + 1),
                        " opens a quotation mark that is never closed. Close it, or "
                        "remove it.");
        visitRows(1, visit);
    }

    Notes notes() const override {
        if (!m_strays || m_strays->count() == 0)
            return {};
        return {concat("Kept a stray quotation mark as text in ", counted(m_strays->count(), "cell"), ", such as ",
                       inQuotes(m_strays->firstCell()), '.')};
    }

private:
    void parse(std::string_view text) {
        makeRoom(text.size());
        if (csv_parse(&m_parser, text.data(), text.size(), onCell, onRowEnd, this) != text.size())
            throw std::bad_alloc();
    }

    /// Parses whole lines without a search for stray marks, which is slow where every cell is quoted. A stray one
    /// leaves a mark or a line end inside a cell; then the lines are parsed again, and the search is on for good.
    void parseHopefully(std::string_view text, bool isLast) {
        const std::size_t lines = isLast ? 0 : m_unparsed.size() + text.find_last_of("\r\n") + 1;
        const bool hasLines = lines > m_unparsed.size();
        const int lastEnding = m_lastEnding;
        m_unparsed.append(text);
        if (hasLines) {
            parse({m_unparsed.data(), lines});
            const std::string_view cells(m_bytes.data(), m_used);
            const auto isInCell = [&](char letter) { return cells.find(letter) != std::string_view::npos; };
            if (m_parser.entry_pos == 0 && !isInCell('"') && !isInCell('\n') && !isInCell('\r')) {
                m_unparsed.erase(0, lines);
                return;
            }
        }
        csv_fini(&m_parser, nullptr, nullptr, nullptr);
        m_used = 0;
        m_cellEnds.clear();
        m_rowEnds.clear();
        m_lastEnding = lastEnding;
        m_needsMending = true;
        parse(m_strays->mend(m_unparsed, isLast));
    }

    void makeRoom(std::size_t incoming) {
        m_bytes.resize(std::max(m_bytes.size(), m_used + incoming + csv_get_buffer_size(&m_parser)));
    }

    static void onCell(void* cell, std::size_t size, void* splitter) {
        auto& self = *static_cast<DelimitedSplitter*>(splitter);
        if (cell)
            std::memcpy(self.m_bytes.data() + self.m_used, cell, size);
        else if (self.m_atBlanks)
            return;
        self.m_used += size;
        self.m_cellEnds.push_back(self.m_used);
    }

    static void onRowEnd(int ending, void* splitter) {
        auto& self = *static_cast<DelimitedSplitter*>(splitter);
        const bool isEmpty = self.m_cellEnds.size() == (self.m_rowEnds.empty() ? 0 : self.m_rowEnds.back());
        if (!(isEmpty && ending == '\n' && self.m_lastEnding == '\r'))
            self.m_rowEnds.push_back(self.m_cellEnds.size());
        self.m_lastEnding = ending;
    }

    bool visitRows(double fraction, const RowVisitor& visit) {
        std::size_t cell = 0;
        std::size_t start = 0;
        for (const std::size_t rowEnd : m_rowEnds) {
            m_row.resize(rowEnd - cell);
            for (std::string_view& text : m_row) {
                text = {m_bytes.data() + start, m_cellEnds[cell] - start};
                if (mayBePadded(text))
                    text = withoutPadding(text);
                start = m_cellEnds[cell++];
            }
            if (!visit({m_row, ++m_rows, fraction}))
                return false;
        }
        // What is left is the start of a row that the next block completes.
        m_rowEnds.clear();
        m_cellEnds.erase(m_cellEnds.begin(), m_cellEnds.begin() + static_cast<std::ptrdiff_t>(cell));
        for (std::size_t& end : m_cellEnds)
            end -= start;
        m_used -= start;
        std::memmove(m_bytes.data(), m_bytes.data() + start, m_used);
        return true;
    }

    csv_parser m_parser{};
    bool m_atBlanks;
    std::optional<StrayQuotes> m_strays;
    bool m_needsMending = false;
    std::string m_unparsed;
    std::string m_bytes;
    std::size_t m_used = 0;
    std::vector<std::size_t> m_cellEnds;
    std::vector<std::size_t> m_rowEnds;
    std::vector<std::string_view> m_row;
    std::int64_t m_rows = 0;
    int m_lastEnding = 0;
};

} // namespace

std::unique_ptr<Splitter> delimitedSplitter(char delimiter, std::optional<RowHabits> habits) {
    return std::make_unique<DelimitedSplitter>(delimiter, habits);
}

} // namespace cairn::reading
