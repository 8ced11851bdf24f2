#include "core/run/run_data.h"

#include "core/run/settings.h"

namespace cairn {
namespace {

namespace fs = std::filesystem;

DataSpec movedTo(DataSpec spec, const Path& moved) {
    const Path old = spec.source;
    Path source = fs::weakly_canonical(fs::absolute(moved));
    // The folder that the data has moved to will do as well as the data itself.
    if (fs::exists(source / old.filename()))
        source /= old.filename();
    for (const auto member : dataPaths) {
        std::string& path = spec.*member;
        if (path == old)
            path = source;
        else if (!path.empty() && !isBuiltin(path) && !fs::exists(path))
            path = (source.parent_path() / Path(path).lexically_relative(old.parent_path())).lexically_normal();
    }
    return spec;
}

std::shared_ptr<const Dataset> loadUnchanged(const RunRecord& record, const DataSpec& spec, const Progress& progress) {
    std::vector<std::string> places;
    for (const auto member : dataPaths) {
        if (const std::string& path = spec.*member; !path.empty()) {
            if (!isBuiltin(path) && !fs::exists(path))
                throw DataNotFound("The run's data is no longer at ", path, '.');
            places.push_back(path);
        }
    }
    const std::string changed = concat("The data in ", joined(places, " or "), " has changed since the run began");
    std::shared_ptr<const Dataset> data;
    try {
        data = loadDataset(spec, record.experiment.seed, progress, &record.preprocessing);
    } catch (const Error& error) {
        throw DataNotFound(changed, ". ", error.what());
    }
    if (data->fingerprint != record.fingerprint)
        throw DataNotFound(changed, ", so it would not be the same run.");
    return data;
}

} // namespace

std::shared_ptr<const Dataset> loadRunData(RunRecord& record, const Path& moved, const Progress& progress) {
    DataSpec spec = moved.empty() ? record.experiment.data : movedTo(record.experiment.data, moved);
    std::shared_ptr<const Dataset> data;
    try {
        data = loadUnchanged(record, spec, progress);
    } catch (const DataNotFound&) {
        if (!moved.empty() || readAlike(spec, record.dataAsFound) ||
            (fs::exists(spec.source) && !fs::exists(record.dataAsFound.source)))
            throw;
        for (const auto member : dataPaths)
            spec.*member = record.dataAsFound.*member;
        data = loadUnchanged(record, spec, progress);
    }
    record.experiment.data = record.dataAsFound = spec;
    return data;
}

} // namespace cairn
