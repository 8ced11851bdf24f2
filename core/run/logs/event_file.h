#pragma once

#include "core/run/logs/log_entry.h"
#include "core/run/storage/metrics_file.h"

namespace cairn {

/// Writes a run's metrics as TensorBoard scalars, with the epoch as the step.
class EventWriter {
public:
    /// Starts a new file with these epochs, in place of the one that Cairn wrote there before.
    EventWriter(const Path& folder, const History& history);
    void append(const History& epochs) const;

private:
    Path m_file;
};

bool isEventFile(const Path& file);
/// Adds the entries of the whole records at the start of `bytes`, and returns how many bytes they took.
/// Throws an Error for a record that is whole but damaged.
std::size_t parseEvents(std::string_view bytes, std::vector<LogEntry>& entries);

} // namespace cairn
