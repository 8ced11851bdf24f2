#pragma once

#include "core/analysis/interpretation/interpretation.h"
#include "core/data/dataset.h"
#include "core/train/inference.h"

namespace cairn {

/// Weights in their network, with all that it takes to use them on data.
struct LoadedModel {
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
    /// For one of Cairn's own files, read from its record, empty unless that run should have been refused.
    Diagnosis diagnosis;
    /// What it was opened from, which no save may overwrite.
    Path file;

    Inference infer(const Samples& samples, const Progress& progress = {}) const;
};

struct ModelOptions {
    /// The network and data for a foreign file. Given for one of Cairn's own, they replace those that it records,
    /// but its preprocessing stays.
    std::optional<Experiment> experiment;
    LoadOptions load;
    Path movedData;
    /// As in InterpretOptions.
    bool mayChangeNetwork = false;
};

/// One of Cairn's checkpoints, from its record alone.
LoadedModel modelOf(const RunCheckpoint& checkpoint, std::string name, std::shared_ptr<const Dataset> data = {});
/// With its data.
LoadedModel loadModel(const WeightFile& file, const ModelOptions& options, const Progress& progress = {});
/// Reads data only if the file does not record what it needs.
LoadedModel loadModelForPrediction(const WeightFile& file, const ModelOptions& options, const Progress& progress = {});

} // namespace cairn
