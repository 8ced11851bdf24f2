#include "core/analysis/interpretation/interpretation.h"

#include "core/analysis/earlier_split.h"
#include "core/analysis/interpretation/first_reading.h"
#include "core/analysis/interpretation/reading_search.h"
#include "core/base/lists.h"
#include "core/model/guess.h"
#include "core/run/run_data.h"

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
        found.warnings.push_back(found.evidence->fault);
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

std::string partName(Aspect aspect, const Dataset& data) {
    switch (aspect) {
    case Aspect::Network:
        return "network";
    case Aspect::Layout:
        return data.preprocessing.imageShape.empty() ? "columns" : "images";
    case Aspect::Scaling:
        return "scaling";
    default:
        return data.preprocessing.classes.empty() ? "target" : "classes";
    }
}

/// "scaling: x/255 alone; network: Tanh as the activation"
std::string changesBetween(const ByAspect<Choice>& from, const ByAspect<Choice>& to, const Dataset& data) {
    std::vector<std::string> changes;
    for (const Aspect aspect : aspects)
        if (from.of(aspect) != to.of(aspect))
            changes.push_back(
                concat(partName(aspect, data), ": ", to.of(aspect).text.empty() ? "as at first" : to.of(aspect).text));
    return joined(changes, "; ");
}

/// The rivals that differ from the choice in one aspect, or are the better fit; of those, the ones that got furthest.
void addRivals(Interpretation& found, std::vector<Tried> tried, const Reading& chosen, const Reading& better) {
    const bool hasClasses = !found.data->preprocessing.classes.empty();
    std::erase_if(tried, [&](const Tried& one) {
        const auto differs = [&](Aspect aspect) { return one.choices.of(aspect) != chosen.choices.of(aspect); };
        return std::ranges::count_if(aspects, differs) > (hasClasses ? 1 : 2) && one.choices != better.choices;
    });
    const auto standing = [&](const Tried& one) { return std::pair(one.rows, hasClasses ? one.score : -one.score); };
    std::ranges::stable_sort(tried, std::greater(), standing);
    if (tried[0].choices != chosen.choices && better.choices == chosen.choices && found.warnings.empty())
        found.evidence->remark =
            "A rival that scores only a little better does not take the place of a commoner reading.";
    std::ranges::stable_partition(tried, [&](const Tried& one) { return one.choices == chosen.choices; });
    constexpr std::size_t mostShown = 8;
    for (const Tried& one : std::span(tried).first(std::min(tried.size(), mostShown)))
        found.evidence->rows.push_back({one.choices == chosen.choices
                                            ? "This reading"
                                            : "Tried " + changesBetween(chosen.choices, one.choices, *found.data),
                                        formatCount(one.rows) + " fit", scoreFrom(one.score, *found.data)});
}

void addParts(Interpretation& found, const FirstReading& first, const Reading& chosen,
              const std::vector<Reading>& ties) {
    const bool isWhole = found.weights->untouched.empty();
    const bool fits = isWhole && found.evidence->fault.empty();
    for (const Aspect aspect : aspects) {
        const Choice& choice = chosen.choices.of(aspect);
        const bool isUnchanged = choice == first.reading.choices.of(aspect);
        const auto tie =
            std::ranges::find_if(ties, [&](const Reading& other) { return other.choices.of(aspect) != choice; });
        const bool hasCountlessChoices =
            aspect == Aspect::Network || (aspect == Aspect::Layout && chosen.input.size() == 1);
        const bool isOpen = !fits || tie != ties.end() || (hasCountlessChoices && !found.evidence->doubt.empty());
        InterpretedPart& part =
            found.parts.emplace_back(partName(aspect, *found.data), Certainty::Measured, choice.text);
        if (choice.isStated)
            part.certainty = Certainty::Stated;
        else if (first.isGiven.of(aspect) && isUnchanged)
            part.certainty = Certainty::Given;
        else if (isOpen)
            part.certainty = Certainty::Unknown;
        if (aspect == Aspect::Network)
            part.text = concat(choice.isStated            ? "the one that it records"
                               : first.isGiven.of(aspect) ? "as written"
                                                          : "a plain chain",
                               choice.text.empty() ? "" : ", but with ", choice.text);
        if (part.certainty == Certainty::Unknown && fits && tie != ties.end())
            addNew(found.doubts, {concat("Another reading fits about as well, and gives other answers (",
                                         changesBetween(chosen.choices, tie->choices, *found.data), ").")});
        const bool isScaling = part.name == "scaling" || part.name == "target";
        found.isScalingLost |= isScaling && part.certainty == Certainty::Unknown && !fits && chosen.input.size() == 1;
    }
    if (fits && !found.evidence->doubt.empty())
        addNew(found.doubts, {found.evidence->doubt});
}

Experiment withReading(Experiment experiment, const Reading& reading) {
    experiment.network = reading.network;
    // What was filled in only for loading the data stays for Cairn to fill in.
    const DataSpec given = std::exchange(experiment.data, reading.data);
    takeSplit(experiment.data, given);
    std::tie(experiment.data.task, experiment.data.reach) = std::tie(given.task, given.reach);
    return experiment;
}

void offer(Interpretation& found, const Interpretation& better, const std::string& changes, Experiment given) {
    applyOverrides(given, mapped(differences(found.experiment, better.experiment), &SettingChange::asOverride));
    found.warnings = {concat("Another reading fits the file clearly better (", changes, "). It has ",
                             describeScore(better.evidence->loaded()), ", and this one ",
                             describeScore(found.evidence->loaded()), '.')};
    found.doubts.clear();
    found.better = {concat("Switch to that reading (", changes, ")."), std::move(given)};
}

Interpretation interpretForeign(const WeightFile& file, const GivenData& given, const InterpretOptions& options,
                                const Progress& progress) {
    const FileHints hints = hintsIn(file.checkpoint.root);
    DataSpec plain = dataToLoad(given.experiment);
    plain.classes.clear();
    std::shared_ptr<const Dataset> data = prepareDataset(given.source, plain);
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
    Interpretation found = settle(first.reading);
    if (!found.weights)
        return found;
    const Provenance provenance = first.isGiven.of(Aspect::Network) ? Provenance::Given : Provenance::Guessed;
    if (!found.weights->untouched.empty()) {
        weigh(found, {}, Provenance::Recorded, progress);
        addParts(found, first, first.reading, {});
        return found;
    }
    if (plain.image != first.reading.data.image) {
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
    search.run(proofs);

    const auto weighed = [&](const Reading& reading) {
        Interpretation outcome = reading.choices == first.reading.choices ? found : settle(reading);
        weigh(outcome, hints, provenance, progress);
        return outcome;
    };
    // The best of many wrong readings is no help.
    std::optional<Interpretation> rival;
    if (search.best().choices != chosen.choices && search.beats(chosen) &&
        !(rival = weighed(search.best()))->warnings.empty())
        rival.reset();
    const bool takesRival = rival && options.mayChangeNetwork && search.best().network != chosen.network;
    if (takesRival)
        chosen = search.best();
    found = takesRival ? std::move(*rival) : weighed(chosen);
    addParts(found, first, chosen, takesRival ? std::vector<Reading>() : ties);
    addRivals(found, search.tried(), chosen, search.best());
    if (rival && !takesRival)
        offer(found, *rival, changesBetween(chosen.choices, search.best().choices, *data), given.experiment);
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

std::vector<std::string> Interpretation::summary() const {
    std::vector<std::string> read;
    for (const InterpretedPart& part : parts)
        if (part.certainty != Certainty::Given)
            read.push_back(concat(part.name, ": ", part.text, " (", part.source(), ')'));
    std::vector<std::string> lines(read.empty() ? 0 : 1, concat("Read with ", joined(read, "; "), '.'));
    extend(lines, notes);
    return lines;
}

Interpretation interpret(const WeightFile& file, const GivenData& given, const InterpretOptions& options,
                         const Progress& progress) {
    return (file.own ? interpretOwn : interpretForeign)(file, given, options, progress);
}

} // namespace cairn
