#include "core/run/run_data.h"

#include "core/experiment/settings.h"
#include "core/network/python/reading/source.h"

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
        Experiment experiment = record.experiment;
        experiment.data = spec;
        data = loadDataset(dataToLoad(experiment), progress, &record.preprocessing);
    } catch (const Error& error) {
        throw DataNotFound(changed, ". ", error.what());
    }
    if (data->fingerprint != record.fingerprint)
        throw DataNotFound(changed, ", so it would not be the same run.");
    return data;
}

} // namespace

DataSpec dataToLoad(const Experiment& experiment) {
    DataSpec spec = experiment.data;
    spec.splitSeed = spec.splitSeed.value_or(experiment.seed);
    // Source shows its last operation only once it has the data's shapes, so startRun() sees to its reach.
    if (python::isPythonSource(experiment.network))
        return spec;
    try {
        spec.reach = reachOf(Network(experiment.network));
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): building the network reports it, with the data's shapes.
    }
    return spec;
}

void takeSplit(DataSpec& spec, const DataSpec& from) {
    std::tie(spec.split, spec.splitBy, spec.splitSeed, spec.copiesTogether) =
        std::tie(from.split, from.splitBy, from.splitSeed, from.copiesTogether);
}

void takeReading(DataSpec& spec, const DataSpec& from) {
    spec.table.format1 |= from.table.format1;
    spec.image.format1 |= from.image.format1;
    spec.image.raw |= from.image.raw;
    spec.targetWithinReach &= from.targetWithinReach;
}

void completeRecord(RunRecord& record, const Dataset& data) {
    if (record.context)
        return;
    record.validationFingerprint = data.validationFingerprint;
    record.context = scoreContextOf(data, Split::Validation);
    if (!record.origin.caveat.empty())
        record.context->caveats.push_back(record.origin.caveat);
}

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
    completeRecord(record, *data);
    return data;
}

} // namespace cairn
