#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace cairn::cli {

using Rows = std::vector<std::vector<std::string>>;

/// Rows of cells, padded into columns.
std::string formatColumns(const Rows& rows);
/// The text without control characters, by which a name in a stranger's file could drive the terminal.
std::string printable(std::string text);
void printNotes(const std::vector<std::string>& notes);

/// One line on stderr that rewrites itself, and is wiped at the end. Silent unless stderr is a terminal.
class ProgressBar {
public:
    ProgressBar();
    ~ProgressBar();
    void show(double fraction, const std::string& text);

private:
    bool m_visible;
};

} // namespace cairn::cli
