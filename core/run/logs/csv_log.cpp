#include "core/run/logs/csv_log.h"

#include "core/base/error.h"
#include "core/base/parse_number.h"
#include "core/run/logs/measure_name.h"

#include <csv.h>

#include <algorithm>

namespace cairn {
namespace {

using Rows = std::vector<std::vector<std::string>>;

Rows csvRows(std::string_view text, char delimiter) {
    Rows rows(1);
    csv_parser parser{};
    ::csv_init(&parser, 0);
    ::csv_set_delim(&parser, delimiter);
    ::csv_set_space_func(&parser, [](unsigned char letter) { return letter == ' ' ? 1 : 0; });
    ::csv_parse(
        &parser, text.data(), text.size(),
        [](void* cell, std::size_t size, void* out) {
            static_cast<Rows*>(out)->back().emplace_back(trimmed({static_cast<char*>(cell), size}));
        },
        [](int, void* out) { static_cast<Rows*>(out)->emplace_back(); }, &rows);
    ::csv_free(&parser);
    rows.pop_back();
    return rows;
}

bool namesStep(const std::string& column) {
    constexpr std::array names{"step", "global_step", "_step", "iter", "iteration"};
    return std::ranges::count(names, lowercased(column)) > 0;
}

bool namesAnAxis(const std::vector<std::string>& cells) {
    return std::ranges::any_of(cells, [](const auto& cell) { return namesStep(cell) || lowercased(cell) == "epoch"; });
}

} // namespace

std::optional<double> CsvLog::numberIn(std::string cell) const {
    if (m_delimiter != ',')
        std::ranges::replace(cell, ',', '.');
    return parseNumber(cell);
}

void CsvLog::takeRow(const std::vector<std::string>& cells, std::vector<LogEntry>& entries) {
    std::optional<double> epoch;
    std::optional<double> step;
    std::string phase;
    std::vector<LogEntry> found;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const std::optional<double> number = numberIn(cells[i]);
        if (!number)
            phase = namesOnlyRows(cells[i]) ? cells[i] + '/' : phase;
        else if (i >= m_columns.size())
            throw Error("A row has more numbers than the header has names.");
        else if (namesStep(m_columns[i]))
            step = number;
        else if (lowercased(m_columns[i]) == "epoch")
            epoch = number;
        else if (!m_columns[i].empty())
            found.push_back({m_columns[i], 0, *number});
    }
    // Such as a line of totals, which has no place along the axis.
    if (found.empty() || (namesAnAxis(m_columns) && !epoch && !step))
        return;
    ++m_rows;
    // Only a series that goes back shows a restart: a test may get the epoch of the checkpoint that it tests.
    bool isRestart = false;
    for (LogEntry& entry : found) {
        entry.tag.insert(0, phase);
        const auto last = m_places.find(entry.tag);
        if (last == m_places.end() || !epoch)
            continue;
        isRestart |= *epoch < last->second.epoch;
        if (step && *epoch > last->second.epoch && *step + m_earlierSteps <= last->second.step)
            m_earlierSteps = std::max(m_lastStep, last->second.step + 1 - *step);
    }
    const double x = step ? *step + m_earlierSteps : epoch.value_or(m_rows);
    m_lastStep = x;
    if (isRestart) {
        entries.push_back({.step = x, .kind = LogEntry::Kind::Restart});
        for (auto& [tag, place] : m_places)
            place = {*epoch, std::min(place.step, x - 1), place.isSingle, place.points};
    }
    for (LogEntry& entry : found) {
        Place& place = m_places[entry.tag];
        place = {epoch.value_or(0), x, place.isSingle && (place.points != 1 || place.step != x), place.points + 1};
        entry.step = x;
        entry.kind = place.isSingle ? LogEntry::Kind::Scalar : LogEntry::Kind::AnotherScalar;
        entries.push_back(std::move(entry));
    }
}

std::size_t CsvLog::parse(std::string_view bytes, std::vector<LogEntry>& entries) {
    const std::size_t whole = bytes.find_last_of("\r\n") + 1;
    std::string_view text = bytes.substr(0, whole);
    if (text.find('\0') != std::string_view::npos)
        throw Error("It is not UTF-8 text.");
    if (m_start.empty()) {
        constexpr std::string_view byteOrderMark = "\uFEFF";
        m_start = text.substr(0, 256);
        text.remove_prefix(text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0);
    }
    const auto isNumber = [this](const std::string& cell) { return numberIn(cell).has_value(); };
    // The header is the first line that names an axis, or else the last line of words above the numbers.
    while (m_rows == 0 && !namesAnAxis(m_columns) && !text.empty()) {
        const std::string_view line = text.substr(0, text.find_first_of("\r\n") + 1);
        if (const Rows rows = csvRows(line, m_delimiter);
            !m_columns.empty() && !rows.empty() && std::ranges::any_of(rows[0], isNumber))
            break;
        const char delimiter =
            std::ranges::max({',', ';', '\t', '|'}, {}, [&](char one) { return std::ranges::count(line, one); });
        if (const Rows rows = csvRows(line, delimiter);
            !rows.empty() && std::ranges::any_of(rows[0], &std::string::size)) {
            m_columns = rows[0];
            m_delimiter = delimiter;
        }
        text.remove_prefix(line.size());
    }
    for (const std::vector<std::string>& cells : csvRows(text, m_delimiter)) {
        // A resumed script may write its header again, with other columns.
        if (namesAnAxis(cells) && std::ranges::none_of(cells, isNumber))
            m_columns = cells;
        else
            takeRow(cells, entries);
    }
    return whole;
}

} // namespace cairn
