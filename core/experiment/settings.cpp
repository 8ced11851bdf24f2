#include "core/experiment/settings.h"

#include "core/base/error.h"
#include "core/base/lists.h"
#include "core/base/value_lists.h"

#include <algorithm>

namespace cairn {
namespace {

[[noreturn]] void expected(std::string_view what, const Value& found) {
    throw Error("must be ", what, ", but is ", summary(found), '.');
}

/// How one type of field is read from a file and written to one.
template <typename Field>
struct Codec {
    std::function<Field(const Value&)> read;
    std::function<Value(const Field&)> write = [](const Field& field) { return Value(field); };
};

Codec<std::string> text() {
    // A column or a layer can be called 0, which --set cannot tell from a number.
    const auto read = [](const Value& value) {
        if (!value.getIf<std::string>() && !value.getIf<std::int64_t>())
            expected("text in quotes", value);
        return value.isNumber() ? std::to_string(value.integer()) : value.text();
    };
    return {read, [](const std::string& field) { return field.empty() ? Value() : Value(field); }};
}

Codec<bool> flag() {
    return {[](const Value& value) {
        if (!value.getIf<bool>())
            expected("true or false", value);
        return value.flag();
    }};
}

template <typename Integer = std::int64_t>
Codec<Integer> whole(std::int64_t least, std::int64_t most = 1'000'000'000'000) {
    return {[=](const Value& value) {
        if (!value.getIf<std::int64_t>() || value.integer() < least || value.integer() > most)
            expected(concat("a whole number from ", least, most < 1'000'000 ? concat(" to ", most) : " up"), value);
        return static_cast<Integer>(value.integer());
    }};
}

Codec<double> real(std::string_view what, bool (*allowed)(double)) {
    return {[=](const Value& value) {
        if (!value.isNumber() || !std::isfinite(value.number()) || !allowed(value.number()))
            expected(what, value);
        return value.number();
    }};
}

Codec<double> positive() {
    return real("a number above 0", [](double number) { return number > 0; });
}

template <typename Field>
Codec<Field> oneOf(const std::vector<std::pair<std::string, Field>>& choices) {
    const auto read = [=](const Value& value) {
        std::vector<std::string> names;
        for (const auto& [name, field] : choices) {
            if (value == Value(name))
                return field;
            names.push_back(name);
        }
        expected(concat('"', joined(names, "\" or \""), '"'), value);
    };
    return {read, [=](const Field& field) {
                return Value(std::ranges::find(choices, field, &std::pair<std::string, Field>::second)->first);
            }};
}

/// `word` stands for the empty field, which is written only if `spelt`.
template <typename Field>
Codec<std::optional<Field>> orElse(const Codec<Field>& codec, const char* word = "none", bool spelt = false) {
    return {[=](const Value& value) { return value == Value(word) ? std::nullopt : std::optional(codec.read(value)); },
            [=](const std::optional<Field>& field) {
                return field ? codec.write(*field) : spelt ? Value(word) : Value();
            }};
}

/// A single value counts as a list of one.
template <typename Item>
Codec<std::vector<Item>> many(const Codec<Item>& codec) {
    return {[=](const Value& value) {
                return mapped(value.getIf<Sequence>() ? value.items() : std::vector{value}, codec.read);
            },
            [](const std::vector<Item>& items) { return items.empty() ? Value() : listOf(items); }};
}

/// Leaves out a field that has its usual value.
template <typename Field>
Codec<Field> unlessUsual(Codec<Field> codec, Field usual = {}) {
    codec.write = [=](const Field& field) { return field == usual ? Value() : Value(field); };
    return codec;
}

Codec<std::array<double, 3>> shares() {
    const auto read = [](const Value& value) {
        std::vector<double> parts = many(real("a list of shares", [](double share) { return share >= 0; })).read(value);
        if (parts.size() == 2)
            parts.push_back(0);
        if (parts.size() != 3 || std::abs(parts[0] + parts[1] + parts[2] - 1) > 1e-6 || parts[0] == 0)
            expected("the shares of fit, validation and test rows, adding up to 1, such as [0.6, 0.2, 0.2]", value);
        return std::array{parts[0], parts[1], parts[2]};
    };
    return {read, [](const auto& parts) { return listOf(parts); }};
}

Codec<std::array<std::int64_t, 2>> imageSize() {
    const auto read = [](const Value& value) {
        const std::vector<std::int64_t> sides = many(whole(1, 4096)).read(value);
        if (sides.empty() || sides.size() > 2)
            expected("height and width, such as [32, 32]", value);
        return std::array{sides.front(), sides.back()};
    };
    return {read, [](const auto& sides) { return listOf(sides); }};
}

template <typename Item>
Codec<std::map<std::string, Item>> byColumn(const Codec<Item>& codec, std::string_view example) {
    const auto read = [=](const Value& value) {
        if (!value.getIf<Dict>())
            expected(concat("a table such as ", example), value);
        std::map<std::string, Item> items;
        for (const auto& [name, given] : value.entries())
            items[name.text()] = codec.read(given);
        return items;
    };
    const auto write = [=](const std::map<std::string, Item>& items) {
        Dict dict;
        for (const auto& [name, item] : items)
            if (const Value written = codec.write(item); !written.isNone())
                dict.entries.emplace_back(name, written);
        return items.empty() ? Value() : Value(dict);
    };
    return {read, write};
}

Codec<std::map<std::string, ColumnKind>> columnKinds() {
    std::vector<std::pair<std::string, ColumnKind>> choices;
    for (const ColumnKind kind :
         {ColumnKind::Number, ColumnKind::Category, ColumnKind::Date, ColumnKind::Identifier, ColumnKind::Text})
        choices.emplace_back(kindName(kind), kind);
    return byColumn(oneOf(choices), R"({ zip = "category" })");
}

Codec<SplitRule> splitRule() {
    const auto read = [](const Value& value) {
        const std::optional<SplitRule> rule =
            value.getIf<std::string>() ? SplitRule::parse(value.text()) : std::nullopt;
        if (!rule)
            expected(R"("auto", "random", "class", "time:COLUMN" or "group:COLUMN")", value);
        return *rule;
    };
    return {read, [](const SplitRule& rule) { return rule == SplitRule() ? Value() : Value(rule.text()); }};
}

/// A choice of two words, of which only the one that is not the default is written.
Codec<bool> eitherWord(const char* usual, const char* other, bool isUsual) {
    Codec<bool> codec = oneOf<bool>({{usual, isUsual}, {other, !isUsual}});
    codec.write = [=](bool field) { return field == isUsual ? Value() : Value(other); };
    return codec;
}

Codec<std::string> device() {
    return oneOf<std::string>({{"auto", "auto"}, {"cpu", "cpu"}, {"cuda", "cuda"}});
}

/// `members` lead from the experiment to the field.
template <typename Field, typename... Members>
Setting setting(std::string_view key, const Codec<Field>& codec, Members... members) {
    return {key, [=](Experiment& experiment, const Value& value) { (experiment.*....*members) = codec.read(value); },
            [=](const Experiment& experiment) { return codec.write((experiment.*....*members)); },
            [=](Experiment& experiment) { (experiment.*....*members) = (Experiment().*....*members); }};
}

/// One key for two fields that go together.
Setting together(const Setting& first, const Setting& second) {
    return {first.key,
            [=](Experiment& experiment, const Value& value) {
                first.set(experiment, value);
                second.set(experiment, value);
            },
            first.get,
            [=](Experiment& experiment) {
                first.reset(experiment);
                second.reset(experiment);
            }};
}

std::vector<Setting> listSettings() {
    constexpr auto data = &Experiment::data;
    constexpr auto table = &DataSpec::table;
    constexpr auto recipe = &Experiment::recipe;
    const auto task = oneOf<Task>({{"regression", Task::Regression}, {"classification", Task::Classification}});
    const auto monitor =
        oneOf<Monitor>({{"val_loss", Monitor::Loss}, {"val_accuracy", Monitor::Accuracy}, {"val_auc", Monitor::Auc}});
    const auto seed = whole(0, std::numeric_limits<std::int64_t>::max());
    const auto number = real("a number", [](double) { return true; });
    const auto reading = eitherWord("current", "format-1", false);
    return {
        setting("seed", seed, &Experiment::seed),
        setting("network", text(), &Experiment::network),
        setting("data.source", text(), data, &DataSpec::source),
        setting("data.validation", text(), data, &DataSpec::validation),
        setting("data.test", text(), data, &DataSpec::test),
        setting("data.target", text(), data, &DataSpec::target),
        setting("data.split", shares(), data, &DataSpec::split),
        setting("data.split_by", splitRule(), data, &DataSpec::splitBy),
        setting("data.split_seed", orElse(seed, "auto"), data, &DataSpec::splitSeed),
        setting("data.copies", orElse(oneOf<bool>({{"together", true}, {"apart", false}}), "auto"), data,
                &DataSpec::copiesTogether),
        setting("data.fit_rows", orElse(whole(1), "all"), data, &DataSpec::fitRows),
        setting("data.task", orElse(task, "auto"), data, &DataSpec::task),
        setting("data.ignore", many(text()), data, &DataSpec::ignore),
        setting("data.columns", many(text()), data, &DataSpec::columns),
        setting("data.codes", byColumn(many(text()), R"({ size = ["S", "M", "L"] })"), data, &DataSpec::codes),
        setting("data.classes", many(text()), data, &DataSpec::classes),
        setting("data.scale", orElse(oneOf<bool>({{"standard", true}, {"none", false}}), "auto"), data,
                &DataSpec::standardise),
        setting("data.scale_target", eitherWord("auto", "standard", true), data, &DataSpec::targetWithinReach),
        together(setting("data.reading", reading, data, table, &TableOptions::format1),
                 setting("data.reading", reading, data, &DataSpec::image, &ImageOptions::format1)),
        setting("data.kinds", columnKinds(), data, table, &TableOptions::kinds),
        setting("data.delimiter", text(), data, table, &TableOptions::delimiter),
        setting("data.decimal", text(), data, table, &TableOptions::decimal),
        setting("data.encoding", text(), data, table, &TableOptions::encoding),
        setting("data.date_order", text(), data, table, &TableOptions::dateOrder),
        setting("data.sheet", text(), data, table, &TableOptions::sheet),
        setting("data.header", orElse(flag(), "auto"), data, table, &TableOptions::header),
        setting("data.skip_rows", orElse(whole(0), "auto"), data, table, &TableOptions::skipRows),
        setting("data.missing", many(text()), data, table, &TableOptions::missing),
        setting("data.not_missing", many(text()), data, table, &TableOptions::notMissing),
        setting("data.find_missing_codes", unlessUsual(flag(), true), data, table, &TableOptions::findMissingCodes),
        setting("data.size", orElse(imageSize(), "auto"), data, &DataSpec::image, &ImageOptions::size),
        setting("data.channels", orElse(whole(1, 3), "auto"), data, &DataSpec::image, &ImageOptions::channels),
        setting("data.pixels", eitherWord("visible", "raw", false), data, &DataSpec::image, &ImageOptions::raw),
        setting("data.bits", orElse(whole(8, 16), "auto"), data, &DataSpec::image, &ImageOptions::bits),
        setting("data.mean", many(number), data, &DataSpec::mean),
        setting("data.std", many(positive()), data, &DataSpec::deviation),
        setting("data.target_mean", orElse(number, "auto"), data, &DataSpec::targetMean),
        setting("data.target_std", orElse(positive(), "auto"), data, &DataSpec::targetDeviation),
        setting("train.optimizer", text(), recipe, &Recipe::optimizer),
        setting("train.scheduler", text(), recipe, &Recipe::scheduler),
        setting("train.loss", text(), recipe, &Recipe::loss),
        setting("train.batch_size", orElse(whole(1), "all", true), recipe, &Recipe::batchSize),
        setting("train.drop_last", flag(), recipe, &Recipe::dropLast),
        setting("train.clip_grad_norm", orElse(positive()), recipe, &Recipe::clipNorm),
        setting("train.clip_grad_value", orElse(positive()), recipe, &Recipe::clipValue),
        setting("train.freeze", many(text()), recipe, &Recipe::freeze),
        setting("train.flip", unlessUsual(flag()), recipe, &Recipe::augmentation, &Augmentation::flip),
        setting("train.crop_padding", unlessUsual(whole(0, 256)), recipe, &Recipe::augmentation,
                &Augmentation::cropPadding),
        setting("train.epochs", whole(1), &Experiment::epochs),
        setting("train.patience", orElse(whole(1)), &Experiment::patience),
        setting("train.monitor", monitor, &Experiment::monitor),
        setting("train.device", device(), &Experiment::device),
        setting("train.threads", unlessUsual(whole<int>(0, 256)), recipe, &Recipe::threads),
        setting("train.snapshot_mb", whole(0), &Experiment::snapshotMegabytes),
        setting("train.tensorboard", unlessUsual(flag()), &Experiment::tensorboard),
    };
}

} // namespace

const std::vector<Setting>& settings() {
    static const std::vector<Setting> all = listSettings();
    return all;
}

} // namespace cairn
