#include "core/data/dataset.h"

#include "core/data/encoding.h"
#include "core/data/fitting.h"
#include "core/data/splitting/split.h"
#include "core/data/target.h"

#include <xxhash.h>

#include <algorithm>
#include <iomanip>

namespace cairn {
namespace {

template <typename Item>
XXH64_hash_t hashOf(const std::vector<Item>& items, XXH64_hash_t seed) {
    return XXH3_64bits_withSeed(items.data(), items.size() * sizeof(Item), seed);
}

std::string inHexadecimal(XXH64_hash_t hash) {
    return concat(std::hex, std::setfill('0'), std::setw(16), hash);
}

/// Of the values as the network takes them, however they are stored.
XXH64_hash_t hashOfField(const Field& field, std::int64_t rows, XXH64_hash_t seed) {
    if (field.packed.empty())
        return XXH3_64bits_withSeed(field.values.data(), field.values.size(), seed);
    const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
    XXH3_64bits_reset_withSeed(state.get(), seed);
    std::vector<float> inputs(field.rowShape[0]);
    for (std::int64_t row = 0; row < rows; ++row) {
        field.unpackRow(row, inputs.data());
        XXH3_64bits_update(state.get(), inputs.data(), inputs.size() * sizeof(float));
    }
    return XXH3_64bits_digest(state.get());
}

std::string fingerprintOf(std::span<const Samples> splits) {
    XXH64_hash_t hash = 0;
    for (const Samples& samples : splits) {
        for (const Field& input : samples.inputs)
            hash = hashOfField(input, samples.rows, hash);
        hash = hashOfField(samples.target.value_or(Field()), samples.rows, hash);
    }
    return inHexadecimal(hash);
}

void noteUnfittedClasses(Dataset& dataset) {
    const std::vector<std::string>& classes = dataset.preprocessing.classes;
    if (classes.empty())
        return;
    const std::vector<std::int64_t> fitted = dataset.rowsOfClasses(Split::Fit);
    std::vector<std::string> names;
    for (std::size_t label = 0; label < classes.size(); ++label)
        if (fitted[label] == 0)
            names.push_back(inQuotes(classes[label]));
    if (!names.empty())
        dataset.notes.push_back(concat("No fit row has the class ", listed(names), ", so it cannot be learnt."));
}

} // namespace

std::vector<double> Dataset::targetsOf(Split split) const {
    if (preprocessing.classes.empty())
        return targetValues(selectionOf(split), spec.target, {}, false);
    return {of(split).targets().begin(), of(split).targets().end()};
}

std::vector<std::int64_t> Dataset::rowsOfClasses(Split split) const {
    std::vector<std::int64_t> counts(preprocessing.classes.size());
    if (counts.empty())
        return counts;
    for (const float label : of(split).targets())
        ++counts[static_cast<std::size_t>(label)];
    return counts;
}

std::shared_ptr<const Dataset> prepareDataset(const Source& source, DataSpec spec, const Preprocessing* stored) {
    spec.target = targetIn(source.main, spec);
    Dataset dataset{.notes = source.notes};
    if (!stored)
        requireSuitableSettings(source.main, spec);
    // The order of a network's outputs has no say in the split.
    const std::vector<std::string> classes =
        stored && spec.classes.empty() ? stored->classes : findClasses(source.main, spec, dataset.notes);
    SplitRows rows = splitRows(source, spec, classes, dataset.notes);
    dataset.selections = std::move(rows.selections);
    dataset.splitChoice = std::move(rows.choice);
    spec.splitBy = dataset.splitChoice.rule;
    spec.copiesTogether = dataset.splitChoice.keepsCopiesTogether;
    DataSpec withoutId = spec;
    withoutId.ignore.push_back(dataset.splitChoice.idColumn);
    dataset.preprocessing = stored ? *stored
                                   : fitPreprocessing(dataset.selectionOf(Split::Fit), withoutId,
                                                      orderedClasses(classes, spec.classes), dataset.notes);
    for (const Split split : {Split::Fit, Split::Validation, Split::Test}) {
        std::vector<std::string> notes;
        dataset.samples[static_cast<std::size_t>(split)] =
            encodeRows(dataset.selectionOf(split), dataset.preprocessing, spec.target, notes);
        // Nothing is said about the test rows, which stay sealed.
        if (split == Split::Validation && !notes.empty())
            dataset.notes.push_back(concat(
                "Validation rows: ", notes[0],
                notes.size() > 1 ? concat(" The same goes for ", counted(std::ssize(notes) - 1, "more column"), '.')
                                 : ""));
    }
    noteUnfittedClasses(dataset);
    spec.task = dataset.preprocessing.classes.empty() ? Task::Regression : Task::Classification;
    dataset.spec = std::move(spec);
    dataset.fingerprint = fingerprintOf(dataset.samples);
    dataset.validationFingerprint = inHexadecimal(
        hashOf(dataset.targetsOf(Split::Validation), hashOf(dataset.selectionOf(Split::Validation).rows, 0)));
    return std::make_shared<const Dataset>(std::move(dataset));
}

std::shared_ptr<const Dataset> loadDataset(const DataSpec& spec, const Progress& progress,
                                           const Preprocessing* stored) {
    const DataSpec reading = stored ? stored->constrain(spec) : spec;
    return prepareDataset(readSource(reading, progress), reading, stored);
}

} // namespace cairn
