#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/analysis/loading/known_presets.h"
#include "core/analysis/loading/load_report.h"
#include "core/base/value_lists.h"
#include "core/experiment/network_file.h"
#include "core/network/python/reading/source.h"
#include "core/run/storage/expendable.h"

namespace cairn::cli {
namespace {

using Status = KeyMatch::Status;

std::string listKeys(const MatchReport& report) {
    Rows rows{{"key", "in the file", "in the network", "", ""}};
    const auto shown = [](const std::optional<Shape>& shape) {
        return !shape ? "-" : shape->empty() ? "[]" : formatOpenShape(*shape);
    };
    for (const KeyMatch& row : report.rows)
        rows.push_back({row.key, shown(row.fileShape), shown(row.networkShape), row.statusText(), row.place});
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

Value placesOfKeys(const MatchReport& report) {
    Dict places;
    for (const KeyMatch& row : report.rows)
        if (!row.place.empty())
            places.entries.emplace_back(row.key, row.place);
    return places;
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

Value describeEvidence(const EvidenceRow& row) {
    return Value::dict({{"what", row.what},
                        {"rows", row.rows},
                        {"loss", row.score.loss},
                        {"accuracy", row.score.accuracy},
                        {"mae", row.score.mae}});
}

std::string describe(const LoadReport& report, const std::vector<std::string>& betterSettings) {
    std::string text = concat(listKeys(report.keys), '\n', report.verdict(), '\n');
    const auto list = [&](std::string_view label, const std::vector<std::string>& lines) {
        for (const std::string& line : lines)
            text += concat(label, line, '\n');
    };
    list("Warning: ", report.diagnosis.warnings);
    list("", report.diagnosis.doubts);
    list("", report.notes);
    list("Repair: ", mapped(report.repairs, &Repair::description));
    if (report.better)
        list("Better: ", {report.better->description});
    list("  ", betterSettings);
    if (!report.diagnosis.parts.empty())
        text += '\n' + formatColumns(mapped(report.diagnosis.parts, [](const InterpretedPart& part) {
                    return std::vector{part.name, std::string(part.source()), part.text};
                }));
    if (report.evidence)
        text += '\n' + formatColumns(report.evidence->table());
    if (!report.keys.matches())
        text += concat("\nPyTorch would say:\n", report.keys.pytorchError(), '\n');
    return text;
}

} // namespace

Answer match(const Options& options) {
    const std::string named = options.networks.empty() ? "" : options.networks.back();
    if (named.ends_with(".toml"))
        throw Error("--network takes the layers themselves. For a file, use --experiment.");
    const WeightFile file = openWeights(options.first, options.load.location);
    std::optional<GivenData> given;
    if (!options.experiment.empty() || !options.overrides.empty()) {
        const Experiment experiment = options.modelOptions(file).experiment.value();
        given = {experiment, readSource(experiment.data, options.progress)};
    }
    const std::string network = given           ? given->experiment.network
                                : named.empty() ? std::string(proposedNetwork)
                                                : withSourceRead(named);
    const LoadReport report = assessLoad(file, network, given ? &*given : nullptr, options.progress);
    std::vector<std::string> betterSettings;
    if (report.better)
        for (const SettingChange& change :
             differences(given ? given->experiment : Experiment(), report.better->experiment))
            betterSettings.push_back(change.asOverride());

    Answer answer{describe(report, betterSettings)};
    const bool isRecorded = network == proposedNetwork && file.storedNetwork();
    const Preset* const preset = network == proposedNetwork && !isRecorded ? presetFitting(file) : nullptr;
    if (network == proposedNetwork)
        answer.text =
            concat(isRecorded                            ? "The file's network:\n"
                   : preset && isBeyondGuessing(*preset) ? "A preset that fits, which --network auto stands for:\n"
                                                         : "A guess at the network:\n",
                   python::shortNetworkText(report.network), "\n\n", answer.text);
    else if (python::isPythonSource(network))
        answer.text = concat(python::shortNetworkText(report.network), "\n\n", answer.text);
    if (!options.out.empty()) {
        requireExpendable(options.out, {}, given ? given->experiment.data : DataSpec());
        saveWeightsOf(withKeyRepairs(file, report.repairs), options.out, options.keep());
        answer.text += concat("Saved the repaired weights as ", options.out.string(), '\n');
    }
    answer.fields = {{"matches", report.isSound()},
                     {"shown_right", report.isShownRight()},
                     {"verdict", report.verdict()},
                     {"missing", listOf(report.keys.keys(Status::Missing))},
                     {"unexpected", listOf(report.keys.keys(Status::Unexpected))},
                     {"size_mismatch", sizeMismatches(report.keys)},
                     {"other_dtype", listOf(report.keys.keys(Status::OtherDtype))},
                     {"repairs", listOf(report.repairs, describeRepair)},
                     {"warnings", listOf(report.diagnosis.warnings)},
                     {"better", report.better ? Value(report.better->description) : Value()},
                     {"better_settings", listOf(betterSettings)},
                     {"interpretation", describeInterpretation(report.diagnosis.parts)},
                     {"pytorch_error", report.keys.pytorchError()},
                     {"network", python::shortNetworkText(report.network)},
                     {"preset", preset ? Value(preset->name) : Value()},
                     {"made_at", placesOfKeys(report.keys)}};
    if (const std::optional<Evidence>& evidence = report.evidence)
        extend(answer.fields, {{"loss", evidence->loaded().loss},
                               {"accuracy", evidence->loaded().accuracy},
                               {"evidence", listOf(evidence->rows, describeEvidence)}});
    if (options.json) {
        answer.notes = report.diagnosis.doubts;
        extend(answer.notes, report.notes);
    }
    answer.status = report.isSound() ? Answer::Status::Success : Answer::Status::Negative;
    return answer;
}

} // namespace cairn::cli
