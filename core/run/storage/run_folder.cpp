#include "core/run/storage/run_folder.h"

#include "core/base/error.h"
#include "core/base/parse_number.h"

#include <algorithm>

namespace cairn {

namespace fs = std::filesystem;

RunFolder::RunFolder(const Path& path) : m_path(fs::weakly_canonical(fs::absolute(path))) {
    if (!m_path.has_filename())
        m_path = m_path.parent_path();
}

RunFolder RunFolder::existing(const Path& path) {
    RunFolder folder(path);
    if (!folder.holdsRun())
        throw Error(path.string(), fs::exists(path) ? " is not a run folder" : " does not exist",
                    ". Name the folder that holds the run's experiment.toml and latest.pt.");
    return folder;
}

Path RunFolder::snapshot(std::int64_t epoch) const {
    return snapshots() / concat(epoch, ".pt");
}

bool RunFolder::holdsRun() const {
    std::error_code ignored;
    return fs::exists(experiment(), ignored) && (fs::exists(start(), ignored) || fs::exists(latest(), ignored));
}

void RunFolder::requireUnused() const {
    clearUnfinished(m_path);
    if (holdsRun())
        throw Error(m_path.string(), " already holds a run. Choose another folder, or go on with that run by resume.");
    if (fs::exists(m_path) && !fs::is_directory(m_path))
        throw Error(m_path.string(), " is a file. Choose a folder for the run.");
    for (const Path& file : {experiment(), metrics(), best(), latest()})
        if (fs::exists(file))
            throw Error(m_path.string(), " already holds ", file.filename().string(),
                        ", which a run would overwrite. Choose another folder.");
    if (!snapshotEpochs().empty())
        throw Error(snapshots().string(), " already holds checkpoints. Choose another folder for the run.");
}

std::vector<std::int64_t> RunFolder::snapshotEpochs() const {
    std::vector<std::int64_t> epochs;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(snapshots(), absent)) {
        const std::int64_t epoch = parseNumber<std::int64_t>(entry.path().stem().native()).value_or(0);
        if (entry.path() == snapshot(epoch))
            epochs.push_back(epoch);
    }
    std::ranges::sort(epochs);
    return epochs;
}

Path unusedPath(const Path& folder, std::string_view stem) {
    Path path = folder / stem;
    for (int number = 2; fs::exists(path); ++number)
        path = folder / concat(stem, '-', number);
    return path;
}

Path branchFolder(const Path& parent, std::int64_t epoch) {
    return unusedPath(parent.parent_path(), concat(parent.filename().string(), "-from-", epoch));
}

Path runAround(const Path& file) {
    Path folder = fs::absolute(file).parent_path();
    if (folder.filename() == "snapshots")
        folder = folder.parent_path();
    return RunFolder(folder).holdsRun() ? folder : Path();
}

} // namespace cairn
