#include "core/analysis/interpretation/file_hints.h"

#include "core/base/dotted_path.h"
#include "core/base/lists.h"
#include "core/base/parse_number.h"
#include "core/checkpoint/json.h"
#include "core/checkpoint/safetensors.h"
#include "core/checkpoint/tree.h"

#include <cmath>

namespace cairn {
namespace {

using Children = std::vector<std::pair<std::string, Value>>;

constexpr std::int64_t longestList = 100'000;
constexpr std::size_t mostOfAKind = 6;

/// Empty unless it is a number, or a list or a tensor of them.
std::vector<double> numbersOf(const Value& value) {
    if (const Array* array = value.getIf<Array>(); array && array->size() <= longestList) {
        std::vector<double> numbers(array->size());
        array->read(0, numbers);
        return numbers;
    }
    const std::vector<Value> items = value.getIf<Sequence>() ? value.items() : std::vector{value};
    return std::ranges::all_of(items, &Value::isNumber) ? mapped(items, &Value::number) : std::vector<double>();
}

/// From a list, or from a dict either way round between names and positions. Empty for anything else.
std::vector<std::string> namesIn(std::string_view key, const Value& value) {
    const auto* list = value.getIf<Sequence>();
    if (list ? list->kind != Sequence::Kind::Set : value.getIf<Array>() != nullptr) {
        const auto isText = [](const Value& item) { return item.getIf<std::string>() != nullptr; };
        return list && std::ranges::all_of(list->items, isText) ? mapped(list->items, &Value::text)
                                                                : mapped(numbersOf(value), numberText);
    }
    if (!value.getIf<Dict>())
        return {};
    std::vector<std::string> names(value.entries().size());
    for (const auto& [from, to] : value.entries()) {
        const bool givesPosition = to.isNumber() && !key.starts_with("id") && !key.starts_with("ind");
        const double position = givesPosition ? to.number() : parseNumber(keyText(from)).value_or(-1);
        if (!(position >= 0 && position < static_cast<double>(names.size())))
            return {};
        const Value& name = givesPosition ? from : to;
        names[static_cast<std::size_t>(position)] = name.isNumber() ? numberText(name.number()) : keyText(name);
    }
    return std::ranges::count(names, "") == 0 ? names : std::vector<std::string>();
}

/// From the entry that says what is subtracted, and the one beside it that says what divides the rest.
std::vector<Scaling> scalingsAt(const std::string& key, const Value& value, const Children& siblings) {
    constexpr auto pairs = std::to_array<std::pair<std::string_view, std::string_view>>(
        {{"mean", "std"}, {"mean", "scale"}, {"mu", "sigma"}, {"min", "max"}});
    for (const auto& [first, second] : pairs) {
        const std::size_t at = key.rfind(first);
        if (at == std::string::npos)
            continue;
        const auto partner = std::ranges::find(siblings, std::string(key).replace(at, first.size(), second),
                                               &Children::value_type::first);
        if (partner == siblings.end())
            continue;
        const std::vector<double> shifts = numbersOf(value);
        const std::vector<double> spreads = numbersOf(partner->second);
        std::vector<Scaling> scalings;
        for (std::size_t i = 0; i < shifts.size() && shifts.size() == spreads.size(); ++i) {
            const double spread = spreads[i] - (second == "max" ? shifts[i] : 0);
            if (!std::isfinite(shifts[i] + spread))
                return {};
            scalings.push_back({shifts[i], spread > 0 ? spread : 1});
        }
        return scalings;
    }
    return {};
}

/// Empty for one that does more than shift and divide.
std::vector<Scaling> scalingsOf(const Object& scaler) {
    const auto numbers = [&](std::string_view name, std::string_view unless = {}) {
        const Value* const found = scaler.state.find(name);
        const Value* const flag = scaler.state.find(unless);
        return found && !(flag && *flag == Value(false)) ? numbersOf(*found) : std::vector<double>();
    };
    const bool multiplies = scaler.type.ends_with(".MinMaxScaler");
    const std::vector<double> scales = numbers("scale_");
    const std::vector<double> shifts = multiplies                               ? numbers("min_")
                                       : scaler.type.ends_with(".RobustScaler") ? numbers("center_")
                                                                                : numbers("mean_", "with_mean");
    std::vector<Scaling> scalings(scaler.type.ends_with("Scaler") ? std::max(scales.size(), shifts.size()) : 0);
    for (std::size_t i = 0; i < scalings.size(); ++i) {
        const double shift = i < shifts.size() ? shifts[i] : 0;
        const double scale = i < scales.size() ? scales[i] : 1;
        if (!std::isfinite(shift + scale) || scale <= 0)
            return {};
        scalings[i] = multiplies ? Scaling{-shift / scale, 1 / scale} : Scaling{shift, scale};
    }
    return scalings;
}

template <typename Item>
void keep(std::vector<FileHints::Found<Item>>& found, const std::string& path, std::vector<Item> items) {
    if (!items.empty() && found.size() < mostOfAKind)
        found.push_back({path, std::move(items)});
}

void gather(const Value& value, const std::string& path, int depth, FileHints& hints) {
    const Children children = childrenOf(value);
    for (const auto& [key, child] : children) {
        const std::string place = childPath(path, key);
        if (mentions(key, {"optimizer", "scheduler", "count", "freq", "running_"}) || key.ends_with("weight") ||
            key.ends_with("bias") || key == "class_weights")
            continue;
        if (mentions(key, {"class", "label", "target_names", "categories"}) && !mentions(key, {"classifier"}))
            keep(hints.classes, place, namesIn(key, child));
        else if (mentions(key, {"feature", "column", "cols", "input_names"}) && child.getIf<Sequence>())
            keep(hints.columns, place, namesIn(key, child));
        const Object* const object = child.getIf<Object>();
        if (object && object->type.starts_with("sklearn.preprocessing.") &&
            !mentions(object->type, {"encoder", "label"})) {
            const std::vector<Scaling> scalings = scalingsOf(*object);
            keep(hints.scalings, place, scalings);
            if (scalings.empty()) {
                hints.unusable = splitKey(object->type).second;
                continue;
            }
        }
        if (!typeName(value).starts_with("sklearn."))
            keep(hints.scalings, place, scalingsAt(key, child, children));
        if (depth > 0 && (child.getIf<Dict>() || object))
            gather(child, place, depth - 1, hints);
    }
}

/// Safetensors' metadata is all text, so people write their lists there as JSON.
Value withMetadata(const Value& root) {
    const Dict* const dict = root.getIf<Dict>();
    const Value* const metadata = dict ? dict->attributes.find(safetensorsMetadata) : nullptr;
    if (!metadata)
        return root;
    Dict all = *dict;
    for (const auto& [key, text] : childrenOf(*metadata)) {
        try {
            all.entries.emplace_back(key, parseJson(text.text()));
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): plain words are no hint.
        }
    }
    return all;
}

std::optional<double> firstNumber(const Value& root, std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys)
        if (const Value* found = root.find(key); found && found->isNumber() && std::isfinite(found->number()))
            return found->number();
    return std::nullopt;
}

} // namespace

FileHints hintsIn(const Value& file) {
    const Value root = withMetadata(file);
    FileHints hints{.loss =
                        firstNumber(root, {"val_loss", "valid_loss", "validation_loss", "best_val_loss", "best_loss"}),
                    .accuracy = firstNumber(root, {"val_accuracy", "val_acc", "valid_acc", "test_acc", "test_accuracy",
                                                   "best_val_acc", "best_acc", "best_acc1", "best_prec1"})};
    if (hints.accuracy > 1)
        *hints.accuracy /= 100;
    gather(root, "", 3, hints);
    return hints;
}

} // namespace cairn
