#pragma once

#include "core/base/value.h"
#include "core/data/data_spec.h"
#include "core/platform/file.h"
#include "core/train/metrics.h"
#include "core/train/recipe.h"

namespace cairn {

struct Experiment {
    std::int64_t seed = 42;
    std::string network;
    DataSpec data;
    Recipe recipe;
    std::int64_t epochs = 40;
    /// Stop this many epochs after the best.
    std::optional<std::int64_t> patience;
    Monitor monitor = Monitor::Loss;
    std::string device = "auto";
    /// The disk space for the snapshots that past epochs are rebuilt from.
    std::int64_t snapshotMegabytes = 256;
    /// Also write the metrics as a TensorBoard event file.
    bool tensorboard = false;

    bool operator==(const Experiment&) const = default;
};

/// `overrides` are such as "train.epochs=5". A path in one is relative to the current folder, and no value at all
/// means the default.
Experiment loadExperiment(const Path& file, const std::vector<std::string>& overrides = {});
/// Paths in the text are relative to `folder`. `name` says in messages where the text came from.
Experiment parseExperiment(std::string_view text, const Path& folder, std::string_view name,
                           const std::vector<std::string>& overrides = {});
void applyOverrides(Experiment& experiment, const std::vector<std::string>& overrides);

/// As an experiment file holds it, with paths relative to `folder`, or absolute if that is empty.
Value toValue(const Experiment& experiment, const Path& folder);
Experiment experimentFrom(const Value& stored, const Path& folder, std::string_view name = "The stored experiment");
std::string formatExperiment(const Experiment& experiment, const Path& folder);

/// As a user would type it, and empty if it is not set.
std::string settingText(const Experiment& experiment, std::string_view key);

struct SettingChange {
    std::string key;
    std::string before;
    std::string after;
    /// The new one in full, as --set takes it.
    std::string value;

    std::string asOverride() const;
};

std::vector<SettingChange> differences(const Experiment& before, const Experiment& after);

} // namespace cairn
