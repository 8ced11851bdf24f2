#pragma once

#include "core/run/storage/run_folder.h"

#include <map>

namespace cairn {

/// Keeps copies of past latest.pt files for replay to start from, thinned evenly to fit a disk budget.
class SnapshotStore {
public:
    SnapshotStore(RunFolder folder, std::uintmax_t budgetBytes);

    /// Copies latest.pt, which holds this epoch, if enough training lies between it and the last snapshot.
    void offer(std::int64_t epoch, double secondsTrained);

private:
    void thin();

    RunFolder m_folder;
    std::uintmax_t m_budget;
    std::map<std::int64_t, std::uintmax_t> m_sizes;
    std::uintmax_t m_total = 0;
    double m_secondsSinceLast = 0;
};

} // namespace cairn
