#include "widgets/checkpoints/checkpoint_ref.h"

namespace cairn {

std::string CheckpointRef::name() const {
    if (epoch)
        return concat(path.filename().string(), ", epoch ", formatCount(*epoch));
    return (run().empty() ? path.filename() : run().filename() / path.filename()).string();
}

Path CheckpointRef::run() const {
    return epoch || path.empty() ? path : runAround(path);
}

Replayer& CheckpointOpener::replayerOf(const Path& run, const Path& movedData) {
    constexpr std::size_t mostRuns = 2;
    if (m_runs.size() >= mostRuns && !m_runs.contains(run))
        m_runs.erase(m_runs.begin());
    std::error_code absent;
    const auto changed = std::filesystem::last_write_time(RunFolder(run).latest(), absent);
    Kept& kept = m_runs[run];
    if (!kept.replayer || kept.changed != changed || !movedData.empty())
        kept = {changed, std::make_unique<Replayer>(openRun(run), nullptr, movedData)};
    return *kept.replayer;
}

RunCheckpoint CheckpointOpener::checkout(const CheckpointRef& ref, const Path& movedData, const Progress& progress) {
    return ref.epoch ? replayerOf(ref.path, movedData).checkout(*ref.epoch, progress) : loadRunCheckpoint(ref.path);
}

LoadedModel CheckpointOpener::model(const CheckpointRef& ref, const ModelOptions& options, const Progress& progress) {
    const Path run = ref.run();
    if (!ref.epoch && (run.empty() || (ref.path != RunFolder(run).best() && ref.path != RunFolder(run).latest())))
        return loadModel(openWeights(ref.path, ref.location), options, progress);
    const auto data = replayerOf(run, options.movedData).data(progress);
    LoadedModel model = modelOf(checkout(ref, {}, progress), ref.name(), data);
    model.run = run;
    return model;
}

} // namespace cairn
