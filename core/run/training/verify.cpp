#include "core/run/training/verify.h"

#include "core/base/dotted_path.h"
#include "core/checkpoint/tree.h"
#include "core/run/training/launch.h"

#include <map>

namespace cairn {
namespace {

struct Difference {
    std::int64_t epoch;
    Path file;
    std::string item;
    std::string detail;
};

/// The dotted path of the first place where two values differ.
std::optional<std::string> firstDifference(const Value& expected, const Value& found, const std::string& path) {
    if (expected == found)
        return std::nullopt;
    const auto left = childrenOf(expected);
    const auto right = childrenOf(found);
    if (left.empty())
        return path;
    for (std::size_t i = 0; i < std::max(left.size(), right.size()); ++i) {
        std::string child = childPath(path, (i < left.size() ? left : right)[i].first);
        if (i >= left.size() || i >= right.size() || left[i].first != right[i].first)
            return child;
        if (auto inner = firstDifference(left[i].second, right[i].second, child))
            return inner;
    }
    return std::nullopt;
}

std::optional<Difference> compareCheckpoint(const Path& file, const RunRecord& record, const RunState& replayed) {
    RunState stored;
    try {
        stored = readRunCheckpoint(openCheckpoint(file)).state;
    } catch (const Error& error) {
        return Difference{replayed.epoch(), file, "", error.what()};
    }
    // Format 1 did not record these.
    for (const auto& [then, now] :
         {std::pair(&stored.validation.mae, replayed.validation.mae), {&stored.best.mae, replayed.best.mae}})
        *then = std::isnan(*then) ? now : *then;
    const std::optional<std::string> item =
        firstDifference(toValue(record, replayed, "/"), toValue(record, stored, "/"), "");
    return item ? std::optional(Difference{replayed.epoch(), file, *item}) : std::nullopt;
}

std::optional<Difference> compareMetrics(const StoredRun& run, const EpochMetrics& replayed) {
    const EpochMetrics* recorded = findEpoch(run.history, replayed.epoch);
    if (!recorded)
        return Difference{replayed.epoch, run.folder.metrics(), "", "The epoch is missing."};
    for (const auto& [name, then, now] : {std::tuple{"lr", recorded->learningRate, replayed.learningRate},
                                          {"fit_loss", recorded->fit.loss, replayed.fit.loss},
                                          {"val_loss", recorded->validation.loss, replayed.validation.loss},
                                          {"fit_accuracy", recorded->fit.accuracy, replayed.fit.accuracy},
                                          {"val_accuracy", recorded->validation.accuracy, replayed.validation.accuracy},
                                          {"val_auc", recorded->validation.auc, replayed.validation.auc}})
        if (!sameMeasure(then, now))
            return Difference{
                replayed.epoch, run.folder.metrics(), name,
                concat("It records ", formatExact(then), ", and the replay gives ", formatExact(now), '.')};
    return std::nullopt;
}

/// Every checkpoint file, by the epoch that it should hold.
std::multimap<std::int64_t, Path> checkpointsOf(const StoredRun& run) {
    const RunFolder& folder = run.folder;
    std::multimap<std::int64_t, Path> files;
    std::int64_t bestEpoch = run.latest.best.epoch;
    try {
        // A crash can leave best.pt ahead of latest.pt.
        if (const std::int64_t held = openCheckpoint(folder.best()).root.at("epoch").integer();
            held > run.latest.epoch() && findEpoch(run.history, held))
            bestEpoch = held;
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the comparison meets the same error, and reports it.
    }
    if (bestEpoch > run.record.origin.epoch)
        files.emplace(bestEpoch, folder.best());
    if (std::filesystem::exists(folder.latest()))
        files.emplace(run.latest.epoch(), folder.latest());
    for (const std::int64_t epoch : folder.snapshotEpochs())
        files.emplace(epoch, folder.snapshot(epoch));
    return files;
}

std::optional<Difference> findDifference(Replayer& replayer, Verification& result, const Progress& progress) {
    const StoredRun& run = replayer.run();
    if (!run.notes.empty())
        return Difference{run.latest.epoch(), run.folder.latest(), "", run.notes[0]};
    if (const auto edits = editsToExperiment(run); !edits.empty())
        return Difference{result.firstEpoch, run.folder.experiment(), edits[0].key,
                          concat("It says ", edits[0].after, ", and the run was trained with ", edits[0].before, '.')};

    LiveRun& live = replayer.liveRun(progress);
    if (result.firstEpoch > 1 || run.record.origin.kind != Origin::Kind::Seed)
        live.restore(replayer.checkout(result.firstEpoch - 1, progress).state);
    const std::multimap<std::int64_t, Path> files = checkpointsOf(run);
    const std::int64_t count = result.lastEpoch - result.firstEpoch + 1;
    for (std::int64_t done = 0; done < count; ++done) {
        const EpochMetrics metrics = replayer.advance(progress.part(done, count)).metrics;
        for (auto [file, end] = files.equal_range(metrics.epoch); file != end; ++file, ++result.checkpointsCompared)
            if (auto difference = compareCheckpoint(file->second, run.record, live.state()))
                return difference;
        if (auto difference = compareMetrics(run, metrics))
            return difference;
    }
    return std::nullopt;
}

} // namespace

Verification verifyRun(Replayer& replayer, std::optional<std::int64_t> firstEpoch,
                       std::optional<std::int64_t> lastEpoch, const Progress& progress) {
    const StoredRun& run = replayer.run();
    const std::int64_t earliest = run.record.origin.epoch + 1;
    Verification result{.firstEpoch = firstEpoch.value_or(earliest),
                        .lastEpoch = lastEpoch.value_or(run.latest.epoch())};
    const bool isWhole = !firstEpoch && !lastEpoch;
    if (!isWhole &&
        (result.firstEpoch < earliest || result.lastEpoch > run.latest.epoch() || result.firstEpoch > result.lastEpoch))
        throw Error("The epochs that can be verified are ", earliest, " to ", run.latest.epoch(), '.');

    const std::optional<Difference> difference = findDifference(replayer, result, progress);
    if (!difference) {
        result.summary = concat("Identical: replaying epochs ", formatCount(result.firstEpoch), " to ",
                                formatCount(result.lastEpoch), " gave every recorded metric and ",
                                counted(result.checkpointsCompared, "checkpoint"), ", bit for bit.");
        return result;
    }
    result.identical = false;
    result.epoch = difference->epoch;
    result.file = difference->file.lexically_relative(run.folder.path()).string();
    result.item = difference->item;
    result.summary =
        trimmed(concat("The first difference is at epoch ", formatCount(result.epoch), ", in ", result.item,
                       result.item.empty() ? "" : " of ", result.file, ". ", difference->detail,
                       difference->detail.empty() ? "" : " ", machineCaveat(run.record.machine)));
    return result;
}

} // namespace cairn
