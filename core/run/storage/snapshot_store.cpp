#include "core/run/storage/snapshot_store.h"

#include "core/base/error.h"
#include "core/platform/mapped_file.h"

namespace cairn {
namespace {

// Less training than this is quicker to replay than anyone can notice.
constexpr double leastSecondsApart = 0.1;
constexpr std::size_t mostSnapshots = 4096;

} // namespace

SnapshotStore::SnapshotStore(RunFolder folder, std::uintmax_t budgetBytes)
    : m_folder(std::move(folder)), m_budget(budgetBytes) {
    for (const std::int64_t epoch : m_folder.snapshotEpochs())
        m_total += m_sizes[epoch] = std::filesystem::file_size(m_folder.snapshot(epoch));
}

void SnapshotStore::offer(std::int64_t epoch, double secondsTrained) {
    m_secondsSinceLast += secondsTrained;
    if (m_secondsSinceLast < leastSecondsApart || m_sizes.contains(epoch))
        return;
    try {
        const Bytes latest = mapFile(m_folder.latest());
        if (latest.size() > m_budget)
            return;
        replaceFile(m_folder.snapshot(epoch), latest.text());
        m_total += m_sizes[epoch] = latest.size();
    } catch (const Error&) {
        // A missing snapshot only makes a replay longer. A disk that is really full fails the next commit.
        return;
    }
    m_secondsSinceLast = 0;
    thin();
}

void SnapshotStore::thin() {
    while (m_total > m_budget || m_sizes.size() > mostSnapshots) {
        // Drop the one whose neighbours are closest together. The newest has no later neighbour, and so stays.
        auto victim = m_sizes.begin();
        std::int64_t narrowest = std::numeric_limits<std::int64_t>::max();
        std::int64_t previous = 0;
        for (auto at = m_sizes.begin(); std::next(at) != m_sizes.end(); previous = at->first, ++at) {
            if (const std::int64_t gap = std::next(at)->first - previous; gap < narrowest) {
                narrowest = gap;
                victim = at;
            }
        }
        std::error_code ignored;
        std::filesystem::remove(m_folder.snapshot(victim->first), ignored);
        m_total -= victim->second;
        m_sizes.erase(victim);
    }
}

} // namespace cairn
