#include "core/data/reading/text_source.h"

#include "core/base/error.h"
#include "core/data/reading/cells.h"
#include "core/data/reading/splitter.h"
#include "core/data/reading/text_blocks.h"

#include <algorithm>
#include <utility>

namespace cairn::reading {
namespace {

/// In order of preference: commas and spaces also turn up inside cells.
constexpr std::string_view usualDelimiters = "\t;|, ";

/// The first few hundred whole lines, less those that the user skips.
std::string readHead(const Bytes& file, const TableOptions& options) {
    std::string head;
    std::int64_t toSkip = options.skipRows.value_or(0);
    scanText(file, options.encoding, [&](std::string_view text, double fraction) {
        for (std::size_t end = 0; toSkip > 0 && (end = text.find('\n')) != std::string_view::npos; --toSkip) {
            text.remove_prefix(end + 1);
            head.clear();
        }
        head.append(text);
        if (fraction == 1)
            head.push_back('\n');
        return head.size() < 1'000'000 && std::ranges::count(head, '\n') < 200;
    });
    const std::size_t end = head.find_last_of("\r\n");
    return end == std::string::npos ? head + '\n' : head.substr(0, end + 1);
}

void refuseMarkup(std::string_view head) {
    const std::string start = lowercased(trimmed(head).substr(0, 16));
    for (const std::string_view opening : {"{\"", "{\n", "{\r", "[{", "[[", "[\n", "[\r"})
        if (start.starts_with(opening))
            throw Error("It holds JSON, not a table. Save the table as CSV or .xlsx.");
    for (const std::string_view opening : {"<?xml", "<!doctype", "<html", "<table"})
        if (start.starts_with(opening))
            throw Error("It is a web page or XML, not a table. Save the table as CSV or .xlsx.");
}

/// Whether a cell looks like several that the wrong delimiter left together.
bool looksUnsplit(std::string_view cell) {
    return (cell.find_first_of("\t;|,") != std::string_view::npos || cell.find("  ") != std::string_view::npos) &&
           !isValue(cell);
}

/// A splitter for a first look, when the width of a row is not known.
std::unique_ptr<Splitter> splitterToTry(char delimiter, const TableOptions& options) {
    return delimitedSplitter(delimiter, options.format1 ? std::nullopt : std::optional(RowHabits()));
}

RowHabits habitsOf(std::string_view head, char delimiter, const TableOptions& options) {
    std::vector<std::size_t> widths;
    bool quotesCells = false;
    splitterToTry(delimiter, options)->feed(head, 1, [&](const Row& row) {
        if (filledCount(row.cells) > 0)
            widths.push_back(row.cells.size());
        // Swallowed rows would bring both a delimiter and a line end.
        for (const std::string_view cell : row.cells)
            quotesCells = quotesCells || (cell.find(delimiter) == std::string_view::npos) !=
                                             (cell.find_first_of("\r\n") == std::string_view::npos);
        return true;
    });
    return {commonest(widths), quotesCells};
}

/// The share of rows that have the usual width plus the share of cells that look whole; 0 if it splits too few rows.
double fitOf(char delimiter, std::string_view head, const TableOptions& options) {
    // The wrong delimiter also cuts through quoted cells, which then seem to start with a stray mark.
    const auto isBroken = [&](std::string_view cell) {
        return looksUnsplit(cell) || (cell.starts_with('"') && !options.format1);
    };
    std::vector<std::size_t> widths;
    double rows = 0;
    double cells = 0;
    double unsplit = 0;
    bool hasValues = false;
    bool hasOneName = false;
    splitterToTry(delimiter, options)->feed(head, 1, [&](const Row& row) {
        if (filledCount(row.cells) == 0 || isComment(row.cells))
            return true;
        if (row.cells.size() > 1) {
            widths.push_back(row.cells.size());
            cells += static_cast<double>(row.cells.size());
            unsplit += static_cast<double>(std::ranges::count_if(row.cells, isBroken));
            hasValues = hasValues || std::ranges::any_of(row.cells, isValue);
        }
        // A single word is a title instead if more names follow it.
        if (rows < 2)
            hasOneName = rows == 0 ? row.cells.size() == 1 : hasOneName && std::ranges::any_of(row.cells, isValue);
        return ++rows < 500;
    });
    // Single spaces between words alone, or below a single name, lie inside the cells of one column.
    const bool isProse = delimiter == ' ' && (!hasValues || hasOneName) && head.find("  ") == std::string_view::npos;
    if (widths.empty() || static_cast<double>(widths.size()) * 3 < rows || isProse)
        return 0;
    return static_cast<double>(std::ranges::count(widths, commonest(widths))) / rows + 1 - unsplit / cells;
}

/// Whether each line below the first is one value at most.
bool isOneColumnOfValues(std::string_view head) {
    bool isFirst = true;
    return delimitedSplitter(';', std::nullopt)->feed(head, 1, [&](const Row& row) {
        return std::exchange(isFirst, false) || (row.cells.size() <= 1 && std::ranges::none_of(row.cells, isWord));
    });
}

char bestDelimiter(std::string_view head, const TableOptions& options) {
    // Excel's own hint.
    if (head.starts_with("sep=") && head.find_first_of("\r\n") == 5)
        return head[4];
    // One column with decimal commas must not be split at them.
    const std::string_view firstLine = head.substr(0, head.find_first_of("\r\n"));
    const bool expectsCommas = options.decimal.empty()
                                   ? options.like && options.like->decimal == "," && isOneColumnOfValues(head)
                                   : options.decimal == ",";
    const bool commaIsDecimal = expectsCommas && firstLine.find(',') == std::string_view::npos;
    char best = commaIsDecimal ? ';' : ',';
    double bestFit = 0;
    for (const char delimiter : usualDelimiters) {
        if (delimiter == ',' && commaIsDecimal && head.find('"') == std::string_view::npos)
            continue;
        // Titles and footers split at blanks by chance, so blanks have to win by a margin.
        const double handicap = delimiter == ' ' && bestFit > 0 && best != '\t' ? 0.3 : 0;
        const double fit = fitOf(delimiter, head, options) - handicap;
        if (fit > bestFit) {
            best = delimiter;
            bestFit = fit;
        }
    }
    return best;
}

char namedDelimiter(const std::string& name) {
    if (name == "tab" || name == "\\t")
        return '\t';
    if (name == "space")
        return ' ';
    if (name.size() != 1 || name.find_first_of("\"\r\n") == 0 || name.front() == 0)
        throw Error("data.delimiter is ", inQuotes(name), R"(. It must be one character such as ";", or "tab" or )",
                    R"("space".)");
    return name.front();
}

} // namespace

RowSource textSource(const Bytes& mappedFile, const TableOptions& options, Notes& notes) {
    const std::string head = readHead(mappedFile, options);
    if (options.delimiter.empty())
        refuseMarkup(head);
    const char delimiter = options.delimiter.empty() ? bestDelimiter(head, options) : namedDelimiter(options.delimiter);
    if (options.delimiter.empty() && delimiter != ',') {
        const std::string name = delimiter == ' ' ? "blanks" : inQuotes({&delimiter, 1});
        notes.push_back(concat("Cells are separated by ", delimiter == '\t' ? "tabs" : name, '.'));
    }
    const auto habits = options.format1 ? std::nullopt : std::optional(habitsOf(head, delimiter, options));
    const auto settled = std::make_shared<Notes>();
    const auto scan = [=, encoding = options.encoding](const RowVisitor& visit) {
        std::unique_ptr<Splitter> splitter = delimiter == ' ' ? alignedSplitter(head) : nullptr;
        if (!splitter)
            splitter = delimitedSplitter(delimiter, habits);
        bool wanted = true;
        scanText(mappedFile, encoding, [&](std::string_view text, double fraction) {
            wanted = splitter->feed(text, fraction, visit);
            return wanted;
        });
        if (wanted)
            splitter->finish(visit);
        *settled = splitter->notes();
    };
    return {scan, delimiter, settled};
}

} // namespace cairn::reading
