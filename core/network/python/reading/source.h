#pragma once

#include "core/network/notation/notation.h"
#include "core/network/python/evaluator/evaluator.h"

namespace cairn::python {

constexpr std::size_t largestSource = 800'000;

struct SourceFile {
    /// With slashes, from the highest folder that an import reaches.
    std::string path;
    std::string text;
};

/// Whether a network's text is Python, and not the chain notation.
bool isPythonSource(std::string_view text);

/// The path and the call of "model.py:Net(3)". Empty if the text names no such file.
std::optional<std::pair<std::string_view, std::string_view>> splitReference(std::string_view text);
/// "model.py:Net(hidden=64)", for people. A chain comes back as it is.
std::string shortNetworkText(const std::string& text);

/// A network's text holds all its source, so that a run needs no file. The script comes first, under a line such as
/// "# network: model.py:Net(hidden=64)", and each file that it imports under a line "# file: layers.py".
std::string sourceText(std::span<const SourceFile> files, std::string_view call,
                       std::span<const std::string> notes = {});
/// In a file's text, these say what its next line is. They keep messages true where lines have been left out.
std::string cellMark(std::int64_t cell);
std::string lineMark(std::int64_t line);
bool isMark(std::string_view line);

/// A network's text, parsed. The lines of its nodes count through the whole text.
class Source {
public:
    /// Throws an Error if the text is past the limit.
    explicit Source(std::string_view text);
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;

    const std::vector<SourceFile>& files() const { return m_files; }
    const SourceTrees& trees() const { return m_trees; }
    const std::string& script() const { return m_files[0].path; }
    /// "Net(hidden=64)", "Net", or empty if the text leaves the choice to Cairn.
    const std::string& call() const { return m_call; }
    const std::vector<std::string>& notes() const { return m_notes; }

    struct Place {
        std::string file;
        std::int64_t cell = 0;
        std::int64_t line = 0;
    };
    Place placeOf(int line) const;
    /// "model.py, line 12", "mnist.ipynb, cell 3, line 2"
    std::string describeLine(int line) const;
    /// With its place, and the line to underline.
    NotationError errorFrom(const PythonError& error) const;

private:
    std::string m_text;
    std::vector<std::string_view> m_lines;
    std::string m_call;
    std::vector<std::string> m_notes;
    std::vector<SourceFile> m_files;
    /// For each file, the line that it begins on.
    std::vector<int> m_firstLines;
    SourceTrees m_trees;
};

/// Without their line breaks.
std::vector<std::string_view> linesOf(std::string_view text);

} // namespace cairn::python
