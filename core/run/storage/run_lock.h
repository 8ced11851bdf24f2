#pragma once

#include "core/run/storage/run_folder.h"

namespace cairn {

/// The sole right to write a run. The system takes it back when the process dies.
class RunLock {
public:
    enum class State { Free, Held, Abandoned };

    /// Makes the folder if need be. Throws an Error if the run is being written.
    explicit RunLock(const RunFolder& folder);
    /// Abandoned means that the last writer began to train, and did not end on purpose.
    static State stateOf(const RunFolder& folder);
    /// Throws the same Error, but takes and makes nothing.
    static void requireFree(const RunFolder& folder);

    /// False once it has been deleted, which lets another process take a new one.
    bool isInPlace() const { return cairn::isInPlace(*m_file); }
    void markTraining(bool training);

private:
    std::unique_ptr<File> m_file;
};

} // namespace cairn
