#include "core/run/storage/expendable.h"

#include "core/base/lists.h"
#include "core/data/source_files.h"
#include "core/run/storage/stored_run.h"
#include "core/run/sweep/sweep.h"

namespace cairn {
namespace {

namespace fs = std::filesystem;

void requireNoPartOfRun(const Path& file) {
    const Path path = fs::weakly_canonical(fs::absolute(file));
    const RunFolder beside(path.parent_path());
    const RunFolder above(path.parent_path().parent_path());
    const std::array own{beside.best(),      beside.latest(), beside.metrics(), beside.experiment(),
                         beside.testLooks(), beside.label(),  beside.lock()};
    if ((beside.holdsRun() && std::ranges::count(own, path) > 0) ||
        (above.holdsRun() && beside.path() == above.snapshots()) || Sweep::isPlan(path))
        throw Error(file.string(), " is part of a run. Choose another name.");
}

/// Both where a run's data would be by its relative paths, and where it was found. Nothing for any other source.
std::vector<Path> dataRecordedIn(const Path& source) {
    try {
        const RunRecord record =
            RunFolder(source).holdsRun() ? openRun(source).record : readRunCheckpoint(openCheckpoint(source)).record;
        std::vector<Path> places = placesOf(record.experiment.data);
        extend(places, placesOf(record.dataAsFound));
        return places;
    } catch (const Error&) {
        return {};
    }
}

bool isAmong(const Path& file, const std::vector<Path>& places) {
    std::error_code absent;
    return std::ranges::any_of(filesBehind(places),
                               [&](const Path& read) { return fs::equivalent(file, read, absent); });
}

} // namespace

void requireExpendable(const Path& file, std::vector<Path> sources, const DataSpec& data) {
    requireNoPartOfRun(file);
    if (std::error_code absent; !fs::exists(file, absent))
        return;
    std::erase(sources, Path());
    std::vector<Path> places = placesOf(data);
    for (const Path& source : sources)
        addNew(places, dataRecordedIn(source));
    // A picture in a run's folder is no input.
    std::erase_if(sources, [](const Path& source) { return RunFolder(source).holdsRun(); });
    if (isAmong(file, sources))
        throw Error(file.string(), " is the file being read, which would be lost. Choose another name.");
    if (isAmong(file, places))
        throw Error(file.string(), " is the model's own data, which would be lost. Choose another name.");
}

} // namespace cairn
