#include "core/analysis/comparison.h"

#include <algorithm>

namespace cairn {

Contender contenderFrom(const WeightFile& file, ModelOptions options, const Progress& progress) {
    const Path path = std::filesystem::absolute(file.checkpoint.path);
    Contender contender{(path.parent_path().filename() / path.filename()).string(), file.tensors()};
    if (file.own) {
        contender.name += concat(", epoch ", formatCount(file.own->state.epoch()));
        contender.experiment = file.own->record.experiment;
    }
    try {
        options.mayChangeNetwork = true;
        contender.model = loadModel(file, options, progress);
    } catch (const OptionError& error) {
        contender.obstacle = error.what();
        contender.advice = error.advice();
    } catch (const Error& error) {
        contender.obstacle = error.what();
    }
    return contender;
}

Contender contenderFrom(Model model) {
    return {model.name, model.weights, model.experiment, model};
}

Comparison compare(const Contender& a, const Contender& b, const Progress& progress) {
    Comparison result{a.name, b.name, diffWeights(a.weights, b.weights, progress)};
    if (a.experiment && b.experiment)
        result.settings = differences(*a.experiment, *b.experiment);
    try {
        if (!a.model || !b.model)
            throw Error((a.model ? b : a).obstacle);
        result.contest = holdContest(*a.model, *b.model, progress);
        result.notes = result.contest->notes;
    } catch (const Error& error) {
        result.notes.push_back(concat("Not scored: ", error.what()));
    }

    const std::vector<TensorDiff>& tensors = result.weights.tensors;
    const auto differing = std::ranges::count(tensors, false, &TensorDiff::identical);
    if (result.weights.identical())
        result.verdict = "The weights are identical, bit for bit.";
    else if (!result.contest)
        result.verdict = concat("They differ in ", differing, " of ", counted(std::ssize(tensors), "tensor"), '.');
    if (result.contest)
        result.verdict += (result.verdict.empty() ? "" : " ") + result.contest->verdict;
    return result;
}

} // namespace cairn
