#include "core/analysis/loading/load_report.h"

#include "core/analysis/loading/known_presets.h"
#include "core/analysis/loading/source_solving.h"
#include "core/base/lists.h"
#include "core/matching/guess.h"
#include "core/network/differences.h"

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
        report.diagnosis.warnings.push_back(concat("The file has NaN or infinite values in ", listed(keys, 4), '.'));
}

} // namespace

std::string LoadReport::verdict() const {
    if (!keys.matches())
        return keys.verdict();
    if (!diagnosis.warnings.empty())
        return "Every key matches and PyTorch would load this file without a word, but something is wrong.";
    return keys.verdict() +
           (!diagnosis.doubts.empty() ? " The load is not shown to be right."
            : evidence ? concat(" The load is shown to be right, with ", describeScore(evidence->loaded()), '.')
                       : " The file records this very network.");
}

LoadReport assessLoad(const WeightFile& file, const std::string& text, const GivenData* data,
                      const Progress& progress) {
    const bool isProposal = text == proposedNetwork;
    LoadReport report{isProposal ? proposeNetwork(file).text : solvedNetwork(text, file, false)};
    Network network(report.network);
    std::string obstacle = "there is no data to score it on";
    try {
        if (data) {
            GivenData given = *data;
            given.experiment.network = text;
            given.experiment.recipe.loss.clear();
            const Interpretation found = interpret(file, given, {{.partial = true}}, progress);
            report = {.network = found.experiment.network,
                      .diagnosis = found.diagnosis,
                      .notes = found.notes,
                      .evidence = found.evidence,
                      .better = found.better};
            network = found.objective.network;
            if (found.evidence && !found.evidence->remark.empty())
                report.notes.push_back(found.evidence->remark);
            if (found.evidence)
                extend(report.notes,
                       scoreContextOf(*found.data, Split::Validation).caveatsFor(found.evidence->loaded().accuracy));
            obstacle.clear();
        }
    } catch (const Error& error) {
        obstacle = concat("it cannot be scored on this data (", error.what(), ')');
    }
    report.keys = matchKeys(file.tensors(), network, file.metadata());
    report.repairs = proposeRepairs(file.tensors(), network);
    extend(report.notes, report.keys.notes());
    extend(report.notes, network.notes());

    const std::optional<std::string> stored = file.storedNetwork();
    if (const auto differences = stored ? computesDifferently(Network(*stored), network) : std::vector<std::string>();
        !differences.empty()) {
        report.diagnosis.warnings = differences;
        report.better = {"Use the network that the file records.", data ? data->experiment : Experiment()};
        report.better->experiment.network = *stored;
    }
    warnOfNonFinite(file, report);
    const Preset* const preset = isProposal && !stored ? presetFitting(file) : nullptr;
    if (preset)
        report.notes.push_back(concat("The file has the keys and shapes of a preset: ", preset->name, '.'));
    if (obstacle.empty())
        return report;
    if (isProposal && !stored && !(preset && isBeyondGuessing(*preset)))
        report.notes.push_back(limitsOfGuess(file.tensors()));
    // A preset has the file's shapes, but unlike the user's own source it need not compute what the file's network did.
    const bool isOwnSource = network.isFromPython() && !isProposal && !isPresetSource(text);
    if (!file.own && report.keys.loadable() > 0)
        report.diagnosis.doubts.push_back(concat(
            "Not checked: ", stored || isOwnSource ? "" : "activations, pooling, padding, the order of the layers, ",
            "the scaling of the inputs and the order of the classes. The file does not record them, and ", obstacle,
            '.'));
    else if (data)
        report.notes.push_back(concat("Not scored: ", obstacle, '.'));
    return report;
}

} // namespace cairn
