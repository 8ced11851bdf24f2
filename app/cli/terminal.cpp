#include "app/cli/terminal.h"

#include "core/platform/terminal.h"

#include <algorithm>
#include <iostream>

namespace cairn::cli {
namespace {

std::size_t characters(const std::string& utf8) {
    return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xC0) != 0x80; });
}

} // namespace

std::string formatColumns(const Rows& rows) {
    constexpr std::size_t widest = 70;
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i)
            widths[i] = std::min(widest, std::max(widths[i], characters(row[i])));
    }
    std::string text;
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i)
            text.append(row[i]).append(widths[i] + 2 - std::min(widths[i], characters(row[i])), ' ');
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

std::string printable(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char byte) { return (byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7F; }, '?');
    return text;
}

void printNotes(const std::vector<std::string>& notes) {
    for (const std::string& note : notes)
        std::cerr << "note: " << printable(note) << '\n';
}

ProgressBar::ProgressBar() : m_visible(stderrIsTerminal()) {}

ProgressBar::~ProgressBar() {
    if (m_visible)
        std::cerr << "\r\x1b[K";
}

void ProgressBar::show(double fraction, const std::string& text) {
    if (!m_visible)
        return;
    constexpr std::size_t width = 20;
    const auto filled = static_cast<std::size_t>(std::clamp(fraction, 0.0, 1.0) * width);
    const std::string line = '[' + std::string(filled, '#') + std::string(width - filled, '.') + "] " + text;
    const std::optional<std::size_t> columns = terminalWidth();
    std::cerr << '\r' << line.substr(0, columns ? *columns - 1 : line.size()) << "\x1b[K";
}

} // namespace cairn::cli
