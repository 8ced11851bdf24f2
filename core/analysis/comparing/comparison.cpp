#include "core/analysis/comparing/comparison.h"

#include <algorithm>

namespace cairn {

ComparedCheckpoint comparedFrom(const WeightFile& file, ModelOptions options, const Progress& progress) {
    const Path path = std::filesystem::absolute(file.checkpoint.path);
    ComparedCheckpoint compared{(path.parent_path().filename() / path.filename()).string(), file.tensors()};
    if (file.own) {
        compared.name += concat(", epoch ", formatCount(file.own->state.epoch()));
        compared.experiment = file.own->record.experiment;
    }
    try {
        options.mayChangeNetwork = true;
        compared.model = loadModel(file, options, progress);
    } catch (const OptionError& error) {
        compared.obstacle = error.what();
        compared.advice = error.advice();
    } catch (const Error& error) {
        compared.obstacle = error.what();
    }
    return compared;
}

ComparedCheckpoint comparedFrom(LoadedModel model) {
    return {model.name, model.weights, model.experiment, model};
}

Comparison compare(const ComparedCheckpoint& a, const ComparedCheckpoint& b, const Progress& progress) {
    Comparison result{a.name, b.name, diffWeights(a.weights, b.weights, progress)};
    if (a.experiment && b.experiment)
        result.settings = differences(*a.experiment, *b.experiment);
    try {
        if (!a.model || !b.model)
            throw Error((a.model ? b : a).obstacle);
        result.scores = compareScores(*a.model, *b.model, progress);
        result.notes = result.scores->notes;
    } catch (const Error& error) {
        result.notes.push_back(concat("Not scored: ", error.what()));
    }

    const std::vector<TensorDiff>& tensors = result.weights.tensors;
    const auto differing = std::ranges::count(tensors, false, &TensorDiff::identical);
    if (result.weights.identical())
        result.verdict = "The weights are identical, bit for bit.";
    else if (!result.scores)
        result.verdict = concat("They differ in ", differing, " of ", counted(std::ssize(tensors), "tensor"), '.');
    if (result.scores)
        result.verdict += (result.verdict.empty() ? "" : " ") + result.scores->verdict;
    return result;
}

} // namespace cairn
