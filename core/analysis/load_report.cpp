#include "core/analysis/load_report.h"

#include "core/analysis/earlier_split.h"
#include "core/analysis/trials.h"
#include "core/base/lists.h"
#include "core/run/run_data.h"

#include <algorithm>

namespace cairn {
namespace {

void warnOfNonFinite(const WeightFile& file, LoadReport& report) {
    std::vector<std::string> keys;
    for (const KeyMatch& row : report.keys.rows) {
        if (!row.loads())
            continue;
        const std::vector<float> values = findArray(file.tensors(), row.key)->floats();
        if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
            keys.push_back(row.key);
    }
    if (!keys.empty())
        report.warnings.push_back(concat("The file has NaN or infinite values in ", listed(keys, 4), '.'));
}

} // namespace

std::string LoadReport::verdict() const {
    if (keys.matches() && !warnings.empty())
        return "Every key matches and PyTorch would load this file without a word, but something is wrong.";
    return keys.verdict();
}

std::shared_ptr<const Dataset> dataFor(const WeightFile& file, const TrialData& data, const Progress& progress) {
    if (!file.own)
        return prepareDataset(data.source, dataToLoad(data.experiment));
    std::vector<std::string> ignored;
    const DataSpec spec = dataToLoad(withSplitOf(file.own->record, data.experiment, ignored, progress));
    const Preprocessing& stored = file.own->record.preprocessing;
    try {
        if (readAlike(spec, data.experiment.data))
            return prepareDataset(data.source, spec, &stored);
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): read as the file needs it, the source may fit after all.
    }
    return loadDataset(spec, progress, &stored);
}

LoadReport assessLoad(const WeightFile& file, const std::string& text, const TrialData* data,
                      const Progress& progress) {
    Network network(text);
    std::shared_ptr<const Dataset> dataset;
    std::optional<Objective> objective;
    std::string obstacle = "there is no data to score it on";
    try {
        if (data) {
            dataset = dataFor(file, *data, progress);
            objective = objectiveOf(text, "", dataset->preprocessing);
            network = objective->network;
        }
    } catch (const Error& error) {
        obstacle = concat("it cannot be scored on this data (", error.what(), ')');
    }

    LoadReport report{matchKeys(file.tensors(), network, file.metadata()), proposeRepairs(file.tensors(), network)};
    report.notes = report.keys.notes();
    extend(report.notes, network.notes());
    const std::optional<std::string> stored = file.storedNetwork();
    if (stored) {
        report.warnings = computesDifferently(Network(*stored), network);
        if (report.warnings.empty())
            report.notes.emplace_back(
                "The file records its network, which has the same kinds of layer in the same order.");
        else
            report.better = {"Use the network that the file records.", *stored};
    }
    warnOfNonFinite(file, report);
    if (objective && report.keys.loadable() > 0) {
        runTrials(file, *objective, *dataset, data->experiment.seed, report, progress);
        extend(report.notes, scoreContextOf(*dataset, Split::Validation).caveatsFor(report.loaded->accuracy));
    } else if (!stored && report.keys.loadable() > 0) {
        report.notes.push_back(concat("Not checked: activations, pooling, padding, the order of the layers and the ",
                                      "scaling of the inputs. The file does not record them, and ", obstacle, '.'));
    } else if (data && !objective) {
        report.notes.push_back(concat("Not scored: ", obstacle, '.'));
    }
    return report;
}

} // namespace cairn
