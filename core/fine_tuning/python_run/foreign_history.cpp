#include "core/fine_tuning/python_run/foreign_history.h"

#include "core/checkpoint/curves.h"
#include "core/run/logs/measure_name.h"

#include <algorithm>

namespace cairn {
namespace {

using Rows = MeasureName::Rows;

std::optional<Monitor> monitorNamed(const std::string& text) {
    const MeasureName name(text);
    return name.rows == Rows::Fit || name.rows == Rows::Test ? std::nullopt : name.measure;
}

std::vector<StoredCurve> curvesOf(const Value& root, std::int64_t epochs) {
    std::vector<StoredCurve> curves = findCurves(root);
    std::erase_if(curves, [&](const StoredCurve& curve) {
        return std::ssize(curve.values) != epochs ||
               MeasureName(curve.name).measure.value_or(Monitor::Auc) == Monitor::Auc;
    });
    return curves;
}

std::optional<StoredBest> scriptBest(const Value& root, const std::string& key, const Value& value) {
    if (!key.starts_with("best") || key == "best_epoch")
        return std::nullopt;
    StoredBest best{.key = key, .monitor = monitorNamed(key)};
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
            if (score && score->isNumber() && monitor && monitor->getIf<std::string>())
                found.push_back({monitor->text(), score->number(), {}, monitorNamed(monitor->text())});
        }
    }
    return found;
}

} // namespace

bool hasHistoryOf(const Value& root, std::int64_t epochs) {
    return !curvesOf(root, epochs).empty();
}

StoredHistory historyIn(const Value& root, std::int64_t epochs, const Score& validation) {
    StoredHistory history;
    for (const auto& [text, values] : curvesOf(root, epochs)) {
        const MeasureName name(text);
        const bool isHeldOut = name.rows == Rows::Validation || name.rows == Rows::Test;
        double Score::* const field = name.measure == Monitor::Loss ? &Score::loss : &Score::accuracy;
        const double unit = name.measure == Monitor::Accuracy && std::ranges::max(values) > 1 ? 100 : 1;
        // A mean over uneven batches is a little off. What a script calls its test rows has to be these very rows.
        if (isHeldOut && !areClose(values.back() / unit, validation.*field, name.rows == Rows::Test ? 1e-4 : 0.1)) {
            history.leftOut.push_back(text);
            continue;
        }
        history.epochs.resize(epochs);
        for (std::int64_t i = 0; i < epochs; ++i) {
            EpochMetrics& metrics = history.epochs[i];
            metrics.epoch = i + 1;
            Score& score = isHeldOut ? metrics.validation : metrics.fit;
            score.*field = values[i] / unit;
        }
    }
    return history;
}

std::optional<StoredBest> bestIn(const Value& root, Monitor monitor) {
    std::vector<StoredBest> found = allBests(root);
    std::erase_if(found, [](const StoredBest& best) { return !std::isfinite(best.value); });
    if (found.empty())
        return std::nullopt;
    StoredBest best = std::ranges::min(found, {}, [&](const StoredBest& one) { return one.monitor != monitor; });
    if (best.monitor == Monitor::Accuracy && best.value > 1)
        best.value /= 100;
    return best;
}

} // namespace cairn
