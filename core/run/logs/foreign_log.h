#pragma once

#include "core/platform/file.h"
#include "core/run/logs/csv_log.h"
#include "core/run/logs/measure_name.h"

namespace cairn {

struct LoggedSeries {
    /// What its name has before its tag.
    std::string prefix;
    /// By its tag; where that names no rows, by the folder or the file that it is in.
    MeasureName meaning;
    /// In rising order.
    std::vector<double> steps;
    std::vector<double> values;
    std::vector<double> seconds;
};

/// The series that a log is judged by.
struct LoggedBest {
    std::string tag;
    Monitor monitor = Monitor::Loss;
    double step = 0;
    double value = 0;
};

/// A folder that someone else's script is writing: TensorBoard event files, or a metrics CSV such as Lightning's.
class ForeignLog {
public:
    explicit ForeignLog(const Path& folder) : m_folder((folder / "").parent_path()) {}

    /// Reads what has been added since the last call, and says whether there was any.
    bool update();
    /// None is empty.
    const std::map<std::string, LoggedSeries>& series() const { return m_series; }
    /// Of the validation loss if a series looks like one, or else of the validation accuracy or AUC.
    std::optional<LoggedBest> best() const;
    /// How many points were dropped, because the script went back to an earlier step.
    std::int64_t abandoned() const { return m_abandoned; }
    std::vector<Path> checkpoints() const;
    /// By file: why it could be read only up to some point.
    const std::map<Path, std::string>& problems() const { return m_problems; }

private:
    struct Cursor {
        /// What its tags are listed under. The files of one TensorBoard run share it.
        std::string prefix;
        std::size_t offset = 0;
        CsvLog csv;
    };

    bool readOn(const Path& file, std::size_t size);
    void take(const LogEntry& entry, const std::string& prefix);

    Path m_folder;
    std::map<Path, Cursor> m_cursors;
    std::map<std::string, LoggedSeries> m_series;
    std::int64_t m_abandoned = 0;
    std::map<Path, std::string> m_problems;
};

} // namespace cairn
