#include "core/run/storage/run_checkpoint.h"

#include "core/base/value_lists.h"
#include "core/checkpoint/restored_text.h"
#include "core/checkpoint/writer.h"
#include "core/experiment/format_1.h"
#include "core/experiment/settings.h"

#include <algorithm>

namespace cairn {
namespace {

constexpr std::array originNames{"seed", "weights", "branch", "python"};

Value toValue(const Machine& machine) {
    return Value::dict({{"engine", machine.engine},
                        {"libtorch", machine.libtorch},
                        {"libraries", machine.libraries},
                        {"processor", machine.processor},
                        {"instructions", machine.instructions},
                        {"gpu", machine.gpu}});
}

Machine machineFrom(const Value& stored) {
    return {static_cast<int>(stored.at("engine").integer()),
            stored.at("libtorch").text(),
            stored.at("libraries").text(),
            stored.at("processor").text(),
            stored.at("instructions").text(),
            stored.at("gpu").text()};
}

Value toValue(const Origin& origin, const Path& folder) {
    const Path source = origin.source.empty() ? Path() : std::filesystem::proximate(origin.source, folder);
    return Value::dict({{"kind", originNames[static_cast<std::size_t>(origin.kind)]},
                        {"source", source.string()},
                        {"epoch", origin.epoch},
                        {"caveat", origin.caveat}});
}

Origin originFrom(const Value& stored, const Path& folder) {
    const auto name = std::ranges::find(originNames, stored.at("kind").text());
    if (name == originNames.end())
        throw Error("Its origin is of an unknown kind.");
    const std::string& source = stored.at("source").text();
    return {static_cast<Origin::Kind>(name - originNames.begin()),
            source.empty() ? Path() : std::filesystem::weakly_canonical(folder / source), stored.at("epoch").integer(),
            stored.find("caveat") ? stored.at("caveat").text() : ""};
}

RunRecord recordFrom(const Value& own, const Path& folder) {
    RunRecord record{experimentFrom(own.at("experiment"), folder),
                     preprocessingFrom(own.at("preprocessing"), textsIn(own.at("classes"))),
                     own.at("fingerprint").text(), machineFrom(own.at("machine")),
                     originFrom(own.at("origin"), folder)};
    if (own.at("format").integer() == 1) {
        record.experiment = migratedFromFormat1(record.experiment);
        record.experiment.data.splitSeed = record.experiment.seed;
    } else {
        record.validationFingerprint = own.at("validation_fingerprint").text();
        if (const Value& context = own.at("context"); !context.isNone())
            record.context = scoreContextFrom(context);
    }
    record.dataAsFound = record.experiment.data;
    const std::vector<std::string> paths = textsIn(own.at("data_paths"));
    for (std::size_t i = 0; i < std::min(paths.size(), dataPaths.size()); ++i)
        record.dataAsFound.*dataPaths[i] = paths[i];
    return record;
}

RunState stateFrom(const Value& root) {
    const Value& own = root.at("cairn");
    const auto optional = [&](std::string_view key) { return root.find(key) ? root.at(key) : Value(); };
    RunState state{.trainer = {root.at("epoch").integer(), root.at("model").toStateDict(), root.at("optimizer"),
                               optional("scheduler"), root.at("generator"), own.at("noise_generator"),
                               own.at("device_generator")},
                   .validation = {root.at("val_loss").number()},
                   .best = {own.at("best").at("epoch").integer(), own.at("best").at("value").number()}};
    const auto measured = [](const Value& dict, std::string_view key) {
        const Value* const found = dict.find(key);
        return found && !found->isNone() ? found->number() : notMeasured;
    };
    state.validation.accuracy = measured(root, "val_accuracy");
    state.validation.auc = measured(root, "val_auc");
    state.validation.mae = measured(own, "val_mae");
    state.best.mae = measured(own, "best_val_mae");
    for (const Value& change : own.at("rate_changes").items())
        state.rateChanges.push_back({change.at("after_epoch").integer(), change.at("lr").number()});
    return state;
}

std::optional<Threshold> thresholdFrom(const Value& own) {
    const Value* const stored = own.find("threshold");
    if (!stored || stored->isNone())
        return std::nullopt;
    const Threshold threshold{stored->at("class").integer(), stored->at("probability").number()};
    if (own.at("classes").items().size() != 2 || threshold.label < 0 || threshold.label > 1)
        throw Error("Its threshold is not for one of two classes.");
    return threshold;
}

Path folderOf(const Path& file) {
    return std::filesystem::absolute(file).parent_path();
}

} // namespace

Value toValue(const RunRecord& record, const RunState& state, const Path& folder,
              const std::optional<Threshold>& threshold) {
    Dict root{.entries = {{"epoch", state.epoch()}, {"val_loss", state.validation.loss}}};
    if (!record.preprocessing.classes.empty())
        root.entries.emplace_back("val_accuracy", state.validation.accuracy);
    if (record.experiment.monitor == Monitor::Auc)
        root.entries.emplace_back("val_auc", state.validation.auc);
    root.entries.emplace_back("model", Value::stateDict(state.trainer.model));
    root.entries.emplace_back("optimizer", state.trainer.optimizer);
    if (!state.trainer.scheduler.isNone())
        root.entries.emplace_back("scheduler", state.trainer.scheduler);
    root.entries.emplace_back("generator", state.trainer.generator);
    const auto ifMeasured = [](double score) { return std::isnan(score) ? Value() : Value(score); };
    const auto change = [](const RateChange& one) {
        return Value::dict({{"after_epoch", one.afterEpoch}, {"lr", one.rate}});
    };
    root.entries.emplace_back(
        "cairn",
        Value::dict({{"format", formatVersion},
                     {"experiment", toValue(record.experiment, folder)},
                     {"preprocessing", toValue(record.preprocessing)},
                     {"classes", listOf(record.preprocessing.classes)},
                     {"fingerprint", record.fingerprint},
                     {"validation_fingerprint", record.validationFingerprint},
                     {"context", record.context ? toValue(*record.context) : Value()},
                     {"threshold",
                      threshold ? Value::dict({{"class", threshold->label}, {"probability", threshold->probability}})
                                : Value()},
                     {"val_mae", ifMeasured(state.validation.mae)},
                     {"best_val_mae", ifMeasured(state.best.mae)},
                     {"data_paths", listOf(dataPaths, [&](auto member) { return record.dataAsFound.*member; })},
                     {"machine", toValue(record.machine)},
                     {"origin", toValue(record.origin, folder)},
                     {"best", Value::dict({{"epoch", state.best.epoch}, {"value", state.best.value}})},
                     {"rate_changes", listOf(state.rateChanges, change)},
                     {"noise_generator", state.trainer.noise},
                     {"device_generator", state.trainer.deviceNoise}}));
    return root;
}

void saveRunCheckpoint(const Path& file, const RunRecord& record, const RunState& state,
                       const std::optional<Threshold>& threshold) {
    saveCheckpoint(file, toValue(record, state, folderOf(file), threshold));
}

bool isRunCheckpoint(const Checkpoint& checkpoint) {
    return checkpoint.root.find("cairn") != nullptr;
}

RunCheckpoint readRunCheckpoint(const Checkpoint& checkpoint) {
    const std::string name = checkpoint.path.string();
    if (!isRunCheckpoint(checkpoint))
        throw OptionError(name + " was not written by Cairn, so it does not say which network and data it is for.",
                          "Name them with --experiment.");
    const Value& own = checkpoint.root.at("cairn");
    if (const Value* format = own.find("format"); format && format->isNumber() && format->number() > formatVersion)
        throw Error(name, " is of format ", format->number(), ", and this Cairn reads up to format ", formatVersion,
                    ". Upgrade Cairn.");
    try {
        return {recordFrom(withTextRestored(own), folderOf(checkpoint.path)), stateFrom(checkpoint.root),
                thresholdFrom(own)};
    } catch (const Error& error) {
        throw Error(name, " is not as Cairn wrote it. ", error.what());
    }
}

RunCheckpoint loadRunCheckpoint(const Path& file) {
    const Checkpoint checkpoint = openCheckpoint(file);
    verifyChecksums(checkpoint);
    return readRunCheckpoint(checkpoint);
}

std::optional<RunCheckpoint> loadIfSound(const Path& file) {
    try {
        return loadRunCheckpoint(file);
    } catch (const Error&) {
        return std::nullopt;
    }
}

Objective objectiveOf(std::string_view network, std::string_view loss, const Preprocessing& preprocessing) {
    return makeObjective(network, loss, preprocessing.inputs(), std::ssize(preprocessing.classes));
}

Objective objectiveOf(const RunRecord& record) {
    return storedObjective(record.experiment.network, record.experiment.recipe.loss, record.preprocessing.inputs(),
                           std::ssize(record.preprocessing.classes));
}

} // namespace cairn
