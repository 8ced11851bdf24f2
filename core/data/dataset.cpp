#include "core/data/dataset.h"

#include "core/data/encoding.h"
#include "core/data/fitting.h"

#include <xxhash.h>

#include <algorithm>
#include <iomanip>

namespace cairn {
namespace {

std::string fingerprintOf(std::span<const Samples> splits) {
    XXH64_hash_t hash = 0;
    for (const Samples& samples : splits) {
        hash = XXH3_64bits_withSeed(samples.inputs.data(), samples.inputs.size(), hash);
        hash = XXH3_64bits_withSeed(samples.targets.data(), samples.targets.size() * sizeof(float), hash);
    }
    return concat(std::hex, std::setfill('0'), std::setw(16), hash);
}

void noteUnfittedClasses(Dataset& dataset) {
    const std::vector<std::string>& classes = dataset.preprocessing.classes;
    if (classes.empty())
        return;
    std::vector<bool> fitted(classes.size());
    for (const float label : dataset.of(Split::Fit).targets)
        fitted[static_cast<std::size_t>(label)] = true;
    std::vector<std::string> names;
    for (std::size_t label = 0; label < classes.size(); ++label)
        if (!fitted[label])
            names.push_back(inQuotes(classes[label]));
    if (!names.empty())
        dataset.notes.push_back(concat("No fit row has the class ", listed(names), ", so it cannot be learnt."));
}

} // namespace

std::shared_ptr<const Dataset> prepareDataset(const Source& source, DataSpec spec, std::int64_t seed,
                                              const Preprocessing* stored) {
    if (spec.target.empty() && source.main.table && isBuiltin(spec.source))
        spec.target = source.main.table->columns.back().name;
    Dataset dataset{.notes = source.notes};
    dataset.selections = splitRows(source, spec, seed, dataset.notes);
    dataset.preprocessing = stored ? *stored : fitPreprocessing(dataset.selectionOf(Split::Fit), spec, dataset.notes);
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
    return std::make_shared<const Dataset>(std::move(dataset));
}

std::shared_ptr<const Dataset> loadDataset(const DataSpec& spec, std::int64_t seed, const Progress& progress,
                                           const Preprocessing* stored) {
    const DataSpec reading = stored ? stored->constrain(spec) : spec;
    return prepareDataset(readSource(reading, progress), reading, seed, stored);
}

} // namespace cairn
