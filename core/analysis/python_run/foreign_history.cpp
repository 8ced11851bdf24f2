#include "core/analysis/python_run/foreign_history.h"

#include "core/base/text.h"
#include "core/checkpoint/curves.h"

#include <algorithm>

namespace cairn {
namespace {

std::optional<Monitor> measureNamed(const std::string& name) {
    if (mentions(name, {"acc", "prec1"}))
        return Monitor::Accuracy;
    return mentions(name, {"loss"}) ? std::optional(Monitor::Loss) : std::nullopt;
}

std::optional<StoredBest> scriptBest(const Value& root, const std::string& key, const Value& value) {
    if (!key.starts_with("best") || key == "best_epoch")
        return std::nullopt;
    StoredBest best{.key = key, .monitor = measureNamed(key)};
    const Value* epoch = root.find("best_epoch");
    const Value* score = &value;
    if (const auto* pair = value.getIf<Sequence>(); pair && pair->items.size() == 2) {
        const bool epochFirst = pair->items[0].getIf<std::int64_t>() && !pair->items[1].getIf<std::int64_t>();
        score = &pair->items[epochFirst ? 1 : 0];
        epoch = &pair->items[epochFirst ? 0 : 1];
    }
    if (!score->isNumber())
        return std::nullopt;
    best.value = score->number();
    if (epoch && epoch->getIf<std::int64_t>())
        best.epoch = epoch->integer();
    return best;
}

std::vector<StoredBest> allBests(const Value& root) {
    std::vector<StoredBest> found;
    if (!root.getIf<Dict>())
        return found;
    for (const auto& [key, value] : root.entries())
        if (const auto* name = key.getIf<std::string>())
            if (const std::optional<StoredBest> best = scriptBest(root, *name, value))
                found.push_back(*best);
    if (const Value* callbacks = root.find("callbacks"); callbacks && callbacks->getIf<Dict>()) {
        for (const auto& [name, callback] : callbacks->entries()) {
            const Value* score = callback.find("best_model_score");
            const Value* monitor = callback.find("monitor");
            if (score && score->isNumber() && monitor && measureNamed(summary(*monitor)))
                found.push_back({"best_model_score", score->number(), {}, measureNamed(summary(*monitor))});
        }
    }
    return found;
}

} // namespace

History historyIn(const Value& root, std::int64_t epochs) {
    History history;
    for (const auto& [name, values] : findCurves(root)) {
        const std::optional<Monitor> measure = measureNamed(name);
        if (!measure || std::ssize(values) != epochs)
            continue;
        const bool isPercent = measure == Monitor::Accuracy && std::ranges::max(values) > 1;
        history.resize(epochs);
        for (std::int64_t i = 0; i < epochs; ++i) {
            history[i].epoch = i + 1;
            Score& score = mentions(name, {"val", "test"}) ? history[i].validation : history[i].fit;
            double& field = measure == Monitor::Loss ? score.loss : score.accuracy;
            if (std::isnan(field) || !mentions(name, {"test"}))
                field = isPercent ? values[i] / 100 : values[i];
        }
    }
    return history;
}

std::optional<StoredBest> bestIn(const Value& root, Monitor monitor) {
    std::vector<StoredBest> found = allBests(root);
    std::erase_if(found, [](const StoredBest& best) { return !std::isfinite(best.value); });
    if (found.empty())
        return std::nullopt;
    StoredBest best = std::ranges::min(found, {}, [&](const StoredBest& one) {
        return one.monitor == monitor ? 0 : one.monitor ? 2 : 1;
    });
    if (best.monitor.value_or(monitor) == Monitor::Accuracy && best.value > 1)
        best.value /= 100;
    return best;
}

} // namespace cairn
