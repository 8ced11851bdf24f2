#pragma once

#include "core/run/logs/event_file.h"

#include <map>

namespace cairn {

struct LoggedSeries {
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
    const std::map<std::string, LoggedSeries>& series() const { return m_series; }
    /// Of the validation loss if a tag looks like one, or else of the validation accuracy.
    std::optional<LoggedBest> best() const;
    std::vector<Path> checkpoints() const;
    /// By file: why it could be read only up to some point.
    const std::map<Path, std::string>& problems() const { return m_problems; }

private:
    struct Cursor {
        std::size_t offset = 0;
        /// The first line of a CSV, as it is written and as names.
        std::string header;
        std::vector<std::string> columns;
        double rows = 0;
    };

    bool readOn(const Path& file, std::size_t size);
    static std::size_t parseCsv(std::string_view bytes, Cursor& cursor, std::vector<Scalar>& scalars);

    Path m_folder;
    std::map<Path, Cursor> m_cursors;
    std::map<std::string, LoggedSeries> m_series;
    std::map<Path, std::string> m_problems;
};

bool isLogFile(const Path& file);
bool tagNamesValidation(std::string_view tag);
bool tagNamesLoss(std::string_view tag);

} // namespace cairn
