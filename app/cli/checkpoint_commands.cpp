#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/base/value_lists.h"
#include "core/checkpoint/curves.h"
#include "core/checkpoint/statistics.h"
#include "core/checkpoint/tree.h"
#include "core/run/storage/stored_run.h"

namespace cairn::cli {
namespace {

std::string listTensors(const StateDict& tensors, const Options& options, std::vector<Value>& described) {
    Rows rows{{"tensor", "dtype", "shape"}};
    if (options.statistics)
        rows[0].insert(rows[0].end(), {"min", "max", "mean", "std", "NaN"});
    for (const auto& [name, array] : tensors) {
        const std::string dtype(dtypeName(array.dtype()));
        rows.push_back({name, dtype, formatShape(array.shape())});
        Dict entry{.entries = {{"name", name}, {"dtype", dtype}, {"shape", listOf(array.shape())}}};
        if (options.statistics) {
            const Statistics found = statisticsOf(array, options.progress);
            rows.back().insert(rows.back().end(),
                               {formatScore(found.min), formatScore(found.max), formatScore(found.mean),
                                formatScore(found.deviation), formatCount(found.nans)});
            entry.entries.insert(entry.entries.end(), {{"min", found.min},
                                                       {"max", found.max},
                                                       {"mean", found.mean},
                                                       {"std", found.deviation},
                                                       {"nans", found.nans}});
        }
        described.emplace_back(std::move(entry));
    }
    return tensors.empty() ? "" : '\n' + formatColumns(rows);
}

/// What the file holds at its top level, besides tensors.
std::string listEntries(const Value& root) {
    Rows rows;
    if (!root.getIf<Array>())
        for (const auto& [name, value] : childrenOf(root))
            if (!value.getIf<Array>() && rows.size() < 100)
                rows.push_back({name, summary(value)});
    return rows.empty() ? "" : '\n' + formatColumns(rows);
}

} // namespace

Answer inspect(const Options& options) {
    const Checkpoint checkpoint = openCheckpoint(checkpointFile(options.first));
    const StateDict tensors =
        options.load.location ? chooseWeights(checkpoint, options.load.location).tensors : allTensors(checkpoint.root);
    std::vector<Value> described;
    Answer answer{concat(checkpoint.path.string(), ": ", checkpoint.format, " format, ",
                         counted(std::ssize(tensors), "tensor"), '\n', listEntries(checkpoint.root),
                         listTensors(tensors, options, described)),
                  {},
                  checkpoint.notes};
    const std::vector<WeightSet> sets = findWeightSets(checkpoint);
    for (const WeightSet& set : sets)
        answer.text += concat("\nWeights: ", counted(std::ssize(set.tensors), "tensor"), " at ",
                              set.location.empty() ? "the top level" : inQuotes(set.location));
    const std::vector<StoredCurve> curves = findCurves(checkpoint.root);
    for (const StoredCurve& curve : curves)
        answer.text += concat("\nCurve: ", curve.name, ", ", counted(std::ssize(curve.values), "value"));
    answer.text += checkpoint.refusals.empty() ? "\n" : "\n\ntorch.load(weights_only=True) would refuse:\n";
    for (const Refusal& refusal : checkpoint.refusals)
        answer.text += concat("  ", refusal.name, ": ", refusal.reason, '\n');
    answer.fields = {{"format", checkpoint.format},
                     {"tensors", Value::list(std::move(described))},
                     {"weights", listOf(sets, &WeightSet::location)},
                     {"curves", listOf(curves, &StoredCurve::name)},
                     {"refusals", listOf(checkpoint.refusals, [](const Refusal& refusal) {
                          return Value::dict({{"name", refusal.name}, {"reason", refusal.reason}});
                      })}};
    return answer;
}

Answer convert(const Options& options) {
    const WeightFile file = openWeights(options.first, options.load.location);
    saveWeightsOf(file, options.second, options.keep());
    return {concat("Saved ", counted(std::ssize(file.tensors()), "tensor"), " as ", options.second.string(), '\n'),
            {{"tensors", file.tensors().size()}, {"out", options.second.string()}}};
}

} // namespace cairn::cli
