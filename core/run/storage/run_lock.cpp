#include "core/run/storage/run_lock.h"

#include "core/base/error.h"

namespace cairn {
namespace {

[[noreturn]] void refuse(const RunFolder& folder) {
    throw Error(placeOf(folder.path()).string(), " is being written by another Cairn. Stop that one, or wait for it.");
}

} // namespace

RunLock::RunLock(const RunFolder& folder) {
    createFolders(folder.snapshots());
    m_file = std::make_unique<File>(folder.lock(), File::Mode::ReadWrite);
    if (!m_file->tryLock())
        refuse(folder);
}

RunLock::State RunLock::stateOf(const RunFolder& folder) {
    std::error_code absent;
    const std::uintmax_t size = std::filesystem::file_size(folder.lock(), absent);
    if (absent)
        return State::Free;
    if (File(folder.lock(), File::Mode::Read).isLockedByOther())
        return State::Held;
    return size > 0 ? State::Abandoned : State::Free;
}

void RunLock::requireFree(const RunFolder& folder) {
    if (stateOf(folder) == State::Held)
        refuse(folder);
}

void RunLock::markTraining(bool training) {
    // The mark is the file's length, which can change even on a full disk.
    m_file->truncate(training ? 1 : 0);
}

} // namespace cairn
