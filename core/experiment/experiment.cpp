#include "core/experiment/experiment.h"

#include "core/base/error.h"
#include "core/experiment/network_file.h"
#include "core/experiment/settings.h"
#include "core/experiment/toml.h"
#include "core/network/python/reading/source.h"
#include "core/platform/mapped_file.h"

#include <algorithm>

namespace cairn {
namespace {

constexpr std::size_t largestFile = 1 << 20;
constexpr std::string_view notSet = "(not set)";

std::string_view lastWord(std::string_view key) {
    return key.substr(key.rfind('.') + 1);
}

std::string hintFor(std::string_view key) {
    const std::string_view word = lastWord(key);
    if (word == "lr" || word == "learning_rate" || word == "momentum" || word == "weight_decay")
        return "It is an argument of the optimizer, as in optimizer = \"SGD(lr=0.1, momentum=0.9)\".";
    std::vector<std::string> keys;
    for (const Setting& setting : settings()) {
        if (lastWord(setting.key) == word)
            return concat("Did you mean ", inQuotes(setting.key), '?');
        keys.emplace_back(setting.key);
    }
    return suggestion(key, keys);
}

void assign(Experiment& experiment, const std::string& key, const Value& value, const std::string& place = {}) {
    const auto setting = std::ranges::find(settings(), key, &Setting::key);
    if (setting == settings().end())
        throw Error(place.empty() ? "There" : place + "there", " is no setting ", inQuotes(key), ". ", hintFor(key));
    try {
        if (value.isNone())
            setting->reset(experiment);
        else
            setting->set(experiment, value);
    } catch (const Error& error) {
        throw Error(place, key, ' ', error.what());
    }
}

void resolvePaths(Experiment& experiment, const Path& folder) {
    for (const auto member : dataPaths) {
        std::string& path = experiment.data.*member;
        if (path.empty() || isBuiltin(path))
            continue;
        const Path resolved = std::filesystem::weakly_canonical(std::filesystem::absolute(folder / path));
        path = (resolved.has_filename() ? resolved : resolved.parent_path()).string();
    }
}

Experiment fromDocument(const TomlDocument& document, const Path& folder, std::string_view name) {
    Experiment experiment;
    const auto read = [&](const std::string& key, const Value& value) {
        const auto line = document.lines.find(key);
        const std::string place =
            concat(name, line == document.lines.end() ? "" : concat(", line ", line->second), ": ");
        if (!value.isNone())
            assign(experiment, key, value, place);
    };
    for (const auto& [key, value] : document.root.entries()) {
        if (!value.getIf<Dict>()) {
            read(key.text(), value);
            continue;
        }
        for (const auto& [innerKey, innerValue] : value.entries())
            read(concat(key.text(), '.', innerKey.text()), innerValue);
    }
    resolvePaths(experiment, folder);
    return experiment;
}

} // namespace

Experiment loadExperiment(const Path& file, const std::vector<std::string>& overrides) {
    const Bytes text = mapFile(file, largestFile);
    if (text.size() > largestFile)
        throw Error(file.string(), " is too large to be an experiment file: the limit is 1 MB.");
    return parseExperiment(text.text(), file.parent_path(), file.string(), overrides);
}

Experiment parseExperiment(std::string_view text, const Path& folder, std::string_view name,
                           const std::vector<std::string>& overrides) {
    Experiment experiment = fromDocument(parseToml(text, name), folder, name);
    if (std::ranges::none_of(overrides, [](const std::string& one) { return one.starts_with("network="); }))
        experiment.network = withSourceRead(experiment.network, folder);
    applyOverrides(experiment, overrides);
    if (experiment.network.empty())
        throw Error(name, " has no network. Add, above the first [section], a line such as ",
                    "network = \"Linear(?, 128), ReLU, Linear(?, ?)\".");
    if (experiment.data.source.empty())
        throw Error(name, " names no data. Add, under [data], a line such as source = \"houses.csv\".");
    return experiment;
}

void applyOverrides(Experiment& experiment, const std::vector<std::string>& overrides) {
    for (const std::string& assignment : overrides) {
        const std::size_t equals = assignment.find('=');
        if (equals == std::string::npos)
            throw Error(inQuotes(assignment), " is not KEY=VALUE, such as train.epochs=5.");
        const std::string text = assignment.substr(equals + 1);
        const std::string key(trimmed(assignment.substr(0, equals)));
        assign(experiment, key, text.empty() ? Value() : parseTomlValue(text).value_or(text));
        if (key == "network")
            experiment.network = withSourceRead(experiment.network);
    }
    resolvePaths(experiment, {});
}

Value toValue(const Experiment& experiment, const Path& folder) {
    Experiment stored = experiment;
    for (const auto member : dataPaths)
        if (std::string& path = stored.data.*member; !path.empty() && !isBuiltin(path) && !folder.empty())
            path = std::filesystem::proximate(path, std::filesystem::absolute(folder)).string();

    Dict root;
    Dict data;
    Dict train;
    for (const Setting& setting : settings()) {
        Dict& section = setting.key.starts_with("data.") ? data : setting.key.starts_with("train.") ? train : root;
        if (const Value value = setting.get(stored); !value.isNone())
            section.entries.emplace_back(std::string(lastWord(setting.key)), value);
    }
    root.entries.insert(root.entries.end(), {{"data", data}, {"train", train}});
    return root;
}

Experiment experimentFrom(const Value& stored, const Path& folder, std::string_view name) {
    return fromDocument({stored}, folder, name);
}

std::string formatExperiment(const Experiment& experiment, const Path& folder) {
    return formatToml(toValue(experiment, folder));
}

std::vector<SettingChange> differences(const Experiment& before, const Experiment& after) {
    const auto shown = [](const Value& value) { return value.isNone() ? std::string(notSet) : formatTomlValue(value); };
    std::vector<SettingChange> changes;
    for (const Setting& setting : settings())
        if (const Value old = setting.get(before), now = setting.get(after); !(old == now))
            changes.push_back({std::string(setting.key), shown(old), shown(now), now.isNone() ? "" : shown(now)});
    // A source is too long to show.
    if (const auto change = std::ranges::find(changes, "network", &SettingChange::key);
        change != changes.end() && !before.network.empty() && !after.network.empty()) {
        change->before = shown(python::shortNetworkText(before.network));
        change->after = shown(python::shortNetworkText(after.network));
        change->after += change->after == change->before ? " with other source" : "";
    }
    return changes;
}

std::string SettingChange::asOverride() const {
    return concat(key, '=', value);
}

std::string settingText(const Experiment& experiment, std::string_view key) {
    const Value value = std::ranges::find(settings(), key, &Setting::key)->get(experiment);
    return value.isNone() ? "" : value.getIf<std::string>() ? value.text() : formatTomlValue(value);
}

} // namespace cairn
