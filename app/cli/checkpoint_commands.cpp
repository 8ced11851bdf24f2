#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/analysis/load_report.h"
#include "core/base/value_lists.h"
#include "core/checkpoint/curves.h"
#include "core/checkpoint/statistics.h"
#include "core/checkpoint/tree.h"
#include "core/run/expendable.h"
#include "core/run/stored_run.h"

namespace cairn::cli {
namespace {

using Status = KeyMatch::Status;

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

std::string listKeys(const MatchReport& report) {
    Rows rows{{"key", "in the file", "in the network", ""}};
    const auto shown = [](const std::optional<Shape>& shape) { return shape ? formatOpenShape(*shape) : "-"; };
    for (const KeyMatch& row : report.rows)
        rows.push_back({row.key, shown(row.fileShape), shown(row.networkShape), row.statusText()});
    return formatColumns(rows);
}

Value sizeMismatches(const MatchReport& report) {
    std::vector<Value> rows;
    for (const KeyMatch& row : report.rows)
        if (row.status == Status::SizeMismatch)
            rows.push_back(Value::dict(
                {{"key", row.key}, {"file", listOf(*row.fileShape)}, {"model", listOf(*row.networkShape)}}));
    return Value::list(rows);
}

Value describeRepair(const Repair& repair) {
    Dict renames;
    for (const auto& [from, to] : repair.renames)
        renames.entries.emplace_back(from, to.empty() ? Value() : Value(to));
    return Value::dict({{"kind", repair.kind},
                        {"description", repair.description},
                        {"renames", renames},
                        {"network", repair.network.empty() ? Value() : Value(repair.network)}});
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
    saveWeightsOf(file, options.second);
    return {concat("Saved ", counted(std::ssize(file.tensors()), "tensor"), " as ", options.second.string(), '\n'),
            {{"tensors", file.tensors().size()}, {"out", options.second.string()}}};
}

Answer match(const Options& options) {
    if (options.network.ends_with(".toml"))
        throw Error("--network takes the layers themselves. For a file, use --experiment.");
    const WeightFile file = openWeights(options.first, options.load.location);
    std::optional<TrialData> trial;
    if (const std::optional<Experiment> experiment = options.modelOptions(file).experiment)
        trial = {*experiment, readSource(experiment->data, options.progress)};
    Answer answer;
    std::string network = options.network.empty() && trial ? trial->experiment.network : options.network;
    if (network.empty()) {
        const ProposedNetwork proposed = proposeNetwork(file);
        network = proposed.text;
        answer.text = concat(proposed.exact ? "The file's network:\n" : "A guess at the network:\n", network, "\n\n");
    }
    const LoadReport report = assessLoad(file, network, trial ? &*trial : nullptr, options.progress);
    answer.text += concat(listKeys(report.keys), '\n', report.verdict(), '\n');
    for (const std::string& warning : report.warnings)
        answer.text += concat("Warning: ", warning, '\n');
    for (const std::string& note : report.notes)
        answer.text += note + '\n';
    for (const Repair& repair : report.repairs)
        answer.text += concat("Repair: ", repair.description, '\n');
    if (report.better)
        answer.text += concat("Better: ", report.better->description, '\n');
    if (!report.keys.matches())
        answer.text += concat("\nPyTorch would say:\n", report.keys.pytorchError(), '\n');
    if (!options.out.empty()) {
        requireExpendable(options.out, {}, trial ? trial->experiment.data : DataSpec());
        saveWeightsOf(withKeyRepairs(file, report.repairs), options.out);
        answer.text += concat("Saved the repaired weights as ", options.out.string(), '\n');
    }
    answer.fields = {{"matches", report.isSound()},
                     {"verdict", report.verdict()},
                     {"missing", listOf(report.keys.keys(Status::Missing))},
                     {"unexpected", listOf(report.keys.keys(Status::Unexpected))},
                     {"size_mismatch", sizeMismatches(report.keys)},
                     {"other_dtype", listOf(report.keys.keys(Status::OtherDtype))},
                     {"repairs", listOf(report.repairs, describeRepair)},
                     {"warnings", listOf(report.warnings)},
                     {"better", report.better ? Value(report.better->description) : Value()},
                     {"pytorch_error", report.keys.pytorchError()},
                     {"network", network}};
    if (report.loaded)
        answer.fields.insert(answer.fields.end(),
                             {{"loss", report.loaded->loss}, {"accuracy", report.loaded->accuracy}});
    if (options.json)
        answer.notes = report.notes;
    answer.status = report.isSound() ? Answer::Status::Success : Answer::Status::Negative;
    return answer;
}

} // namespace cairn::cli
