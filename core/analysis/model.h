#pragma once

#include "core/analysis/loading.h"
#include "core/data/dataset.h"
#include "core/run/session.h"
#include "core/train/evaluator.h"

namespace cairn {

/// Weights in their network, with all that it takes to use them on data.
struct Model {
    /// For people: "best.pt", "epoch 120".
    std::string name;
    Objective objective;
    StateDict weights;
    Preprocessing preprocessing;
    Experiment experiment;
    /// Null for a model that was opened without its data.
    std::shared_ptr<const Dataset> data;
    /// The run whose test rows these are, if there is one.
    Path run;
    std::vector<std::string> notes;
    std::optional<Threshold> threshold;
    /// The validation rows picked these weights as their run's best.
    bool isChosenEpoch = false;
    /// As in Origin.
    std::string originCaveat;
    /// Of the validation rows. Empty only without data.
    std::optional<ScoreContext> context;
    /// What it was opened from, which no save may overwrite.
    Path file;

    Judgement judge(const Samples& samples, const Progress& progress = {}) const;
};

struct ModelOptions {
    /// The network and data for a foreign file. Given for one of Cairn's own, they replace those that it records,
    /// but its preprocessing stays.
    std::optional<Experiment> experiment;
    LoadOptions load;
    Path movedData;
};

/// One of Cairn's checkpoints, from its record alone.
Model modelOf(const RunCheckpoint& checkpoint, std::string name, std::shared_ptr<const Dataset> data = {});
/// With its data.
Model loadModel(const WeightFile& file, const ModelOptions& options, const Progress& progress = {});
/// Reads data only if the preprocessing has to be fitted.
Model loadModelForPrediction(const WeightFile& file, const ModelOptions& options, const Progress& progress = {});

/// A new run of `experiment` that starts from the file's weights. One of Cairn's own files brings its preprocessing
/// along, if the data allows, because its weights mean nothing under another scaling. It also brings its split.
ReadyRun startFineTuning(const WeightFile& file, const Experiment& experiment, const LoadOptions& options,
                         const Path& folder, const Progress& progress = {});

} // namespace cairn
