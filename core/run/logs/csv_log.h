#pragma once

#include "core/run/logs/log_entry.h"

#include <map>
#include <optional>
#include <vector>

namespace cairn {

/// Reads a metrics CSV piece by piece, as it is written. Unlike a table of data, it keeps NaN and waits for whole
/// lines.
class CsvLog {
public:
    /// Adds the entries of the whole lines at the start of `bytes`, and returns how many bytes they took.
    std::size_t parse(std::string_view bytes, std::vector<LogEntry>& entries);
    /// The file's first bytes, which change if it is written afresh with other columns.
    const std::string& start() const { return m_start; }

private:
    /// Where a series was last written.
    struct Place {
        double epoch = 0;
        double step = 0;
        /// It has one point for each step.
        bool isSingle = true;
        std::int64_t points = 0;
    };

    void takeRow(const std::vector<std::string>& cells, std::vector<LogEntry>& entries);
    std::optional<double> numberIn(std::string cell) const;

    std::string m_start;
    char m_delimiter = ',';
    std::vector<std::string> m_columns;
    std::map<std::string, Place> m_places;
    double m_rows = 0;
    double m_lastStep = 0;
    /// For a step that begins again with each epoch: the steps of earlier epochs.
    double m_earlierSteps = 0;
};

} // namespace cairn
