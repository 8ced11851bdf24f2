#include "core/network/python/reading/source.h"

#include <algorithm>
#include <charconv>

namespace cairn::python {
namespace {

constexpr std::string_view networkPrefix = "# network: ";
constexpr std::string_view notePrefix = "# note: ";
constexpr std::string_view filePrefix = "# file: ";
constexpr std::string_view cellPrefix = "# %% cell ";
constexpr std::string_view linePrefix = "# %% line ";

std::string onOneLine(std::string_view text) {
    std::string line(text);
    std::ranges::replace_if(line, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
    return line;
}

std::int64_t numberAfter(std::string_view line, std::string_view prefix) {
    std::int32_t number = 0;
    std::from_chars(line.data() + prefix.size(), line.data() + line.size(), number);
    return number;
}

} // namespace

std::optional<std::pair<std::string_view, std::string_view>> splitReference(std::string_view text) {
    for (std::size_t colon = text.find(':');; colon = text.find(':', colon + 1)) {
        const std::string_view path = text.substr(0, colon);
        const std::string ending = lowercased(path.substr(path.size() - std::min<std::size_t>(path.size(), 6)));
        if (ending.ends_with(".py") || ending == ".ipynb")
            return std::pair(path, colon == std::string_view::npos ? "" : trimmed(text.substr(colon + 1)));
        if (colon == std::string_view::npos)
            return std::nullopt;
    }
}

std::string shortNetworkText(const std::string& text) {
    if (!text.starts_with(networkPrefix))
        return isPythonSource(text) ? "Python source" : text;
    return text.substr(networkPrefix.size(), text.find('\n') - networkPrefix.size());
}

std::vector<std::string_view> linesOf(std::string_view text) {
    std::vector<std::string_view> lines;
    for (std::size_t at = 0; at < text.size(); at += lines.back().size() + 1)
        lines.push_back(text.substr(at, text.find('\n', at) - at));
    return lines;
}

bool isPythonSource(std::string_view text) {
    return text.starts_with(networkPrefix) || std::ranges::any_of(linesOf(text), [](std::string_view line) {
               return std::ranges::any_of(std::array{"class ", "def ", "import ", "from "},
                                          [&](const char* word) { return trimmed(line).starts_with(word); });
           });
}

std::string cellMark(std::int64_t cell) {
    return concat(cellPrefix, cell, '\n');
}

std::string lineMark(std::int64_t line) {
    return concat(linePrefix, line, '\n');
}

bool isMark(std::string_view line) {
    return line.starts_with(cellPrefix) || line.starts_with(linePrefix);
}

std::string sourceText(std::span<const SourceFile> files, std::string_view call, std::span<const std::string> notes) {
    std::string text = onOneLine(concat(networkPrefix, files[0].path, call.empty() ? "" : ":", call)) + '\n';
    for (const std::string& note : notes)
        text += concat(notePrefix, onOneLine(note), '\n');
    for (const SourceFile& file : files) {
        if (&file != files.data())
            text += concat(filePrefix, onOneLine(file.path), '\n');
        // A comment of the user's must not pass for one of these headings.
        for (const std::string_view line : linesOf(file.text))
            (text += line.starts_with(filePrefix) || line.starts_with(notePrefix) ? "#" : "").append(line) += '\n';
    }
    return text;
}

Source::Source(std::string_view text) : m_text(text.substr(0, largestSource + 100'000)), m_lines(linesOf(m_text)) {
    if (text.size() > m_text.size())
        throw Error("The source is longer than the limit of ", formatCount(largestSource), " bytes.");
    std::size_t at = 0;
    const bool hasHeading = text.starts_with(networkPrefix);
    const std::string_view heading = hasHeading ? trimmed(m_lines[at++].substr(networkPrefix.size())) : "";
    const auto [path, call] = splitReference(heading).value_or(std::pair("model.py", heading));
    m_call = call;
    for (; hasHeading && at < m_lines.size() && m_lines[at].starts_with(notePrefix); ++at)
        m_notes.emplace_back(m_lines[at].substr(notePrefix.size()));
    m_files.push_back({std::string(path)});
    m_firstLines.push_back(static_cast<int>(at) + 1);
    // A class that is pasted from inside a block comes with its indentation.
    const auto first =
        std::ranges::find_if(m_lines, [](auto line) { return !trimmed(line).empty() && trimmed(line)[0] != '#'; });
    const std::string_view margin = first == m_lines.end() ? "" : first->substr(0, first->find_first_not_of(" \t"));
    for (; at < m_lines.size(); ++at) {
        const std::string_view line = m_lines[at];
        if (hasHeading && line.starts_with(filePrefix)) {
            m_files.push_back({std::string(trimmed(line.substr(filePrefix.size())))});
            m_firstLines.push_back(static_cast<int>(at) + 2);
        } else {
            m_files.back().text.append(line.substr(!hasHeading && line.starts_with(margin) ? margin.size() : 0)) +=
                '\n';
        }
    }
    for (std::size_t file = 0; file < m_files.size(); ++file)
        m_trees.emplace(m_files[file].path, parseModule(m_files[file].text, m_firstLines[file]));
}

Source::Place Source::placeOf(int line) const {
    const auto file =
        std::max<std::ptrdiff_t>(0, std::ranges::upper_bound(m_firstLines, line) - m_firstLines.begin() - 1);
    Place place{m_files[file].path};
    for (int at = m_firstLines[file]; at <= std::min<std::ptrdiff_t>(line, std::ssize(m_lines)); ++at) {
        const std::string_view text = m_lines[at - 1];
        place.cell = text.starts_with(cellPrefix) ? numberAfter(text, cellPrefix) : place.cell;
        place.line = text.starts_with(cellPrefix)   ? 0
                     : text.starts_with(linePrefix) ? numberAfter(text, linePrefix) - 1
                                                    : place.line + 1;
    }
    return place;
}

std::string Source::describeLine(int line) const {
    const Place place = placeOf(line);
    return concat(place.file.substr(place.file.rfind('/') + 1), place.cell > 0 ? concat(", cell ", place.cell) : "",
                  place.line > 0 ? concat(", line ", place.line) : "");
}

NotationError Source::errorFrom(const PythonError& error) const {
    TextSpan span;
    if (error.line > 0 && error.line <= std::ssize(m_lines)) {
        const std::string_view line = trimmed(m_lines[error.line - 1]);
        span = {line.empty() ? 0 : static_cast<std::size_t>(line.data() - m_text.data()), line.size()};
    }
    return NotationError(span, describeLine(error.line), ": ", error.what());
}

} // namespace cairn::python
