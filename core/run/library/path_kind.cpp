#include "core/run/library/path_kind.h"

#include "core/base/error.h"
#include "core/checkpoint/checkpoint.h"
#include "core/data/arrays/array_file.h"
#include "core/experiment/network_file.h"
#include "core/experiment/toml.h"
#include "core/platform/mapped_file.h"
#include "core/run/logs/event_file.h"
#include "core/run/logs/log_files.h"
#include "core/run/logs/measure_name.h"
#include "core/run/storage/run_folder.h"
#include "core/run/sweep/sweep.h"

#include <algorithm>

namespace cairn {
namespace {

namespace fs = std::filesystem;

bool isNamedLikeData(const Path& file) {
    constexpr std::array endings{".csv", ".tsv", ".txt", ".data", ".dat", ".xlsx", ".xls", ".tab"};
    return std::ranges::count(endings, lowercased(file.extension().string())) > 0 || hasArrayName(file) ||
           (mentions(file.filename().string(), {"ubyte", "_batch"}) && !hasCheckpointName(file));
}

bool hasSteps(const Path& file) {
    // The reader of experiments refuses a larger one.
    constexpr std::size_t largest = 1 << 20;
    const Bytes text = mapFile(file, largest);
    return text.size() <= largest && parseToml(text.text(), file.string()).root.find("step");
}

PathKind kindOfFolder(const Path& folder) {
    const auto holds = [&](bool (*test)(const Path&)) {
        return std::ranges::any_of(fs::directory_iterator(folder), test);
    };
    if (RunFolder(folder).holdsRun())
        return PathKind::Run;
    if (Sweep::isIn(folder))
        return PathKind::Sweep;
    if (holds(isLogFile) || isSplitLog(folder))
        return PathKind::ForeignLog;
    if (isDistributedCheckpoint(folder))
        return PathKind::Checkpoint;
    const auto isRun = [](const Path& inside) {
        return RunFolder(inside).holdsRun() || inside.filename().string().starts_with("version_");
    };
    return holds(isRun) || isFolderOfLogs(folder) ? PathKind::FolderOfRuns : PathKind::Data;
}

} // namespace

KnownPath identifyPath(const Path& given) {
    const Path path = RunFolder(given).path();
    if (!fs::exists(path))
        throw Error(path.string(), " does not exist.");
    if (namesOnlyRows(path.filename().string()) && isSplitLog(path.parent_path()) && !RunFolder(path).holdsRun())
        return {PathKind::ForeignLog, path.parent_path()};
    if (fs::is_directory(path))
        return {kindOfFolder(path), path};
    if (isEventFile(path) || path.filename() == "metrics.csv" ||
        (path.filename() == "sweep.toml" && Sweep::isIn(path.parent_path())))
        return identifyPath(path.parent_path());
    if (lowercased(path.extension().string()) == ".toml")
        return {hasSteps(path) ? PathKind::Lesson : PathKind::Experiment, path};
    if (hasSourceName(path))
        return {PathKind::Source, path};
    return {isNamedLikeData(path) ? PathKind::Data : PathKind::Checkpoint, path};
}

} // namespace cairn
