#include "core/run/training/continuation.h"

#include "core/run/storage/run_folder.h"

namespace cairn {

Continuation continuationFrom(const Path& file, std::int64_t epoch, const Path& out) {
    using Kind = Continuation::Kind;
    if (!out.empty())
        return {Kind::Branch, out};
    const Path path = std::filesystem::canonical(file);
    const RunFolder home(path.parent_path());
    if (!home.holdsRun())
        return {Kind::Branch, branchFolder(path, epoch)};
    if (path == home.latest())
        return {Kind::Resume, home.path()};
    return {Kind::Branch, branchFolder(home.path(), epoch)};
}

} // namespace cairn
