#include "core/analysis/interpretation/interpretation.h"

#include "core/analysis/interpretation/account.h"
#include "core/analysis/interpretation/first_reading.h"
#include "core/analysis/interpretation/reading_search.h"
#include "core/analysis/loading/earlier_split.h"
#include "core/analysis/loading/source_solving.h"
#include "core/base/lists.h"
#include "core/base/parse_number.h"
#include "core/data/encoding.h"
#include "core/matching/guess.h"
#include "core/network/python/reading/source.h"
#include "core/run/run_data.h"
#include "core/train/inference.h"

namespace cairn {
namespace {

std::shared_ptr<const Dataset> dataAs(const DataSpec& spec, const GivenData& given, const Progress& progress) {
    return readAlike(spec, given.experiment.data) ? prepareDataset(given.source, spec) : loadDataset(spec, progress);
}

Interpretation loadedInto(const WeightFile& file, const Experiment& experiment, std::shared_ptr<const Dataset> data,
                          const LoadOptions& options) {
    Objective objective = objectiveOf(experiment.network, experiment.recipe.loss, data->preprocessing);
    std::optional<LoadedWeights> weights = loadIfItFits(file, objective.network, experiment.seed, options);
    return {experiment, std::move(data), std::move(objective), std::move(weights)};
}

void weigh(Interpretation& found, const FileHints& hints, Provenance provenance, const Progress& progress) {
    found.evidence = weighLoad(found.objective, found.weights->state, *found.data, hints, provenance,
                               found.experiment.seed, progress);
    if (!found.weights->untouched.empty())
        found.evidence->rows[0].what = "This partial load";
    else if (!found.evidence->fault.empty())
        found.diagnosis.warnings.push_back(found.evidence->fault);
}

/// Its weights mean nothing under another scaling, and its scores little on rows that it was fitted on.
Interpretation interpretOwn(const WeightFile& file, const GivenData& given, const InterpretOptions& options,
                            const Progress& progress) {
    const RunRecord& record = file.own->record;
    std::vector<std::string> notes;
    Experiment experiment = withSplitOf(record, given.experiment, notes, progress);
    if (options.mayChangeNetwork || experiment.network == proposedNetwork)
        std::tie(experiment.network, experiment.recipe.loss) =
            std::tie(record.experiment.network, record.experiment.recipe.loss);
    experiment.data.classes = record.experiment.data.classes;
    const DataSpec spec = dataToLoad(experiment);
    std::shared_ptr<const Dataset> data;
    try {
        if (readAlike(spec, given.experiment.data))
            data = prepareDataset(given.source, spec, &record.preprocessing);
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): read as the file needs it, the source may fit after all.
    }
    Interpretation found =
        loadedInto(file, experiment, data ? data : loadDataset(spec, progress, &record.preprocessing), options.load);
    found.notes = std::move(notes);
    if (found.weights)
        weigh(found, hintsIn(file.checkpoint.root), Provenance::Recorded, progress);
    return found;
}

Experiment withReading(Experiment experiment, const Reading& reading) {
    experiment.network = reading.network;
    // What was filled in only for loading the data stays for Cairn to fill in.
    const DataSpec given = std::exchange(experiment.data, reading.data);
    takeSplit(experiment.data, given);
    std::tie(experiment.data.task, experiment.data.reach) = std::tie(given.task, given.reach);
    return experiment;
}

/// The network's own message would advise changing its sizes, which are the file's.
[[noreturn]] void refuseData(const WeightFile& file, const Dataset& data) {
    const Preprocessing& read = data.preprocessing;
    throw Error("No common reading of the data suits the file's network, which has ",
                counted(outputsOf(file), "output"), ". The data has inputs of shape ", formatShape(read.inputShape()),
                " and ",
                read.classes.empty() ? "a number to predict"
                                     : concat(counted(std::ssize(read.classes), "class", "classes"), " (",
                                              listed(mapped(read.classes, inQuotes), 6), ')'),
                ". Say how its author read it, with data.",
                read.kind() == DataKind::Table    ? "columns, kinds, not_missing, task"
                : read.kind() == DataKind::Images ? "size, channels"
                                                  : "columns, kinds, task",
                " or classes.");
}

/// The search passes over a reading that fails. If the arrays have other names or types than the network takes, all do.
void requireRunnable(const Interpretation& found) {
    std::vector<std::string> ignored;
    const Selection row = found.data->selectionOf(Split::Fit).at(rowsInOrder(1));
    infer(found.objective, found.weights->state, encodeInputs(row, found.data->preprocessing, ignored), 0, {})
        .outputs.all();
}

Interpretation interpretForeign(const WeightFile& file, GivenData given, const InterpretOptions& options,
                                const Progress& progress) {
    const FileHints hints = hintsIn(file.checkpoint.root);
    DataSpec plain = dataToLoad(given.experiment);
    plain.classes.clear();
    std::shared_ptr<const Dataset> data = prepareDataset(given.source, plain);
    // A few whole numbers, such as marks, pass for classes. One output cannot be that many.
    if (const auto& classes = data->preprocessing.classes;
        !plain.task && classes.size() > 2 && given.source.main.columns() &&
        std::ranges::all_of(classes, [](const std::string& name) { return parseNumber(name).has_value(); }) &&
        outputsOf(file) == 1) {
        given.experiment.data.task = plain.task = Task::Regression;
        data = prepareDataset(given.source, plain);
    }
    const FirstReading first = firstReading(file, given.experiment, *data, hints, options);
    const auto settle = [&](const Reading& reading) {
        Experiment experiment = withReading(given.experiment, reading);
        // The target's scaling was spelt out only so that it would outlast a change to that of the inputs.
        if (DataSpec& spec = experiment.data;
            spec.standardise && spec.standardise == plain.standardise &&
            reading.choices.of(Aspect::Outputs) == first.reading.choices.of(Aspect::Outputs))
            std::tie(spec.targetMean, spec.targetDeviation) = std::tie(plain.targetMean, plain.targetDeviation);
        return loadedInto(file, experiment, dataAs(dataToLoad(experiment), given, progress), first.load);
    };
    // The message for source names its line, and that for several inputs names them.
    if (!first.takesData && (python::isPythonSource(first.reading.network) || data->preprocessing.inputs().size() > 1))
        objectiveOf(first.reading.network, given.experiment.recipe.loss, data->preprocessing);
    if (!first.takesData)
        refuseData(file, *data);
    Interpretation found = settle(first.reading);
    if (!found.weights)
        return found;
    const Provenance provenance = first.isGiven.of(Aspect::Network) ? Provenance::Given : Provenance::Guessed;
    if (!found.weights->untouched.empty()) {
        weigh(found, {}, Provenance::Recorded, progress);
        addParts(found, first, first.reading, {});
        return found;
    }
    if (given.source.main.arrays)
        requireRunnable(found);
    if (given.source.main.images && plain.image != first.reading.data.image) {
        plain.image = first.reading.data.image;
        data = first.reading.data.classes.empty() ? found.data : dataAs(plain, given, progress);
    }

    const ForeignWeights foreign{found.weights->state, hints, data, given.experiment.recipe.loss};
    ReadingSearch search(foreign, first.reading, progress);
    ByAspect<Proof> proofs{};
    std::ranges::transform(first.isGiven, proofs.begin(),
                           [](bool isGiven) { return isGiven ? Proof::Fixed : Proof::Fair; });
    search.run(proofs);
    const std::vector<Reading> ties = search.ties();
    Reading chosen = search.best();
    std::ranges::replace(proofs, Proof::Fixed, Proof::Strict);
    proofs.of(Aspect::Outputs) = Proof::Strict;
    if (first.reading.choices.of(Aspect::Network).isStated)
        proofs.of(Aspect::Network) = Proof::Fixed;
    if (search.isWorthQuestioning())
        search.run(proofs);

    const auto weighed = [&](const Reading& reading) {
        Interpretation outcome = reading.choices == first.reading.choices ? found : settle(reading);
        weigh(outcome, hints, provenance, progress);
        return outcome;
    };
    // The best of many wrong readings is no help.
    std::optional<Interpretation> rival;
    if (search.best().choices != chosen.choices && search.beats(chosen))
        rival = weighed(search.best());
    if (rival && !rival->evidence->isConvincing())
        rival.reset();
    const bool takesRival = rival && options.mayChangeNetwork && search.best().network != chosen.network;
    if (takesRival)
        chosen = search.best();
    found = takesRival ? std::move(*rival) : weighed(chosen);
    addParts(found, first, chosen, takesRival ? std::vector<Reading>() : ties);
    addRivals(found, search.tried(), chosen, search.best());
    if (rival && !takesRival)
        addOffer(found, *rival, changesBetween(chosen.choices, search.best().choices, *data), given.experiment);
    if (!hints.unusable.empty() && !first.isGiven.of(Aspect::Scaling)) {
        found.diagnosis.warnings.push_back(concat("The file holds scikit-learn's ", hints.unusable,
                                                  ", which Cairn cannot apply. Apply it to the table first."));
        found.diagnosis.isScalingLost = true;
    }
    if (provenance == Provenance::Guessed)
        found.notes.push_back(limitsOfGuess(file.tensors()));
    return found;
}

} // namespace

std::string_view InterpretedPart::certaintyName() const {
    return certainty <= Certainty::Stated ? "known" : certainty == Certainty::Measured ? "measured" : "unknown";
}

std::string_view InterpretedPart::source() const {
    return certainty == Certainty::Given    ? "known from you"
           : certainty == Certainty::Stated ? "known from the file"
                                            : certaintyName();
}

std::vector<std::string> Diagnosis::cautions() const {
    std::vector<std::string> all = warnings;
    extend(all, doubts);
    return all;
}

std::vector<std::string> Interpretation::summary() const {
    std::vector<std::string> read;
    for (const InterpretedPart& part : diagnosis.parts)
        if (part.certainty != Certainty::Given)
            read.push_back(concat(part.name, ": ", part.text, " (", part.source(), ')'));
    std::vector<std::string> lines(read.empty() ? 0 : 1, concat("Read with ", joined(read, "; "), '.'));
    extend(lines, notes);
    return lines;
}

Interpretation interpret(const WeightFile& file, const GivenData& given, const InterpretOptions& options,
                         const Progress& progress) {
    GivenData solved = given;
    if (!file.own || !options.mayChangeNetwork)
        solved.experiment.network = solvedNetwork(given.experiment.network, file, true);
    return file.own ? interpretOwn(file, solved, options, progress) : interpretForeign(file, solved, options, progress);
}

} // namespace cairn
