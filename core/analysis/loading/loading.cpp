#include "core/analysis/loading/loading.h"

#include "core/base/lists.h"
#include "core/network/differences.h"
#include "core/train/inference.h"

#include <algorithm>

namespace cairn {
namespace {

[[noreturn]] void refuse(const WeightFile& file, const Network& network) {
    const MatchReport report = matchKeys(file.tensors(), network, file.metadata());
    const std::vector<Repair> repairs = proposeRepairs(file.tensors(), network);
    const bool keepsNetwork = !repairs.empty() && repairs[0].network.empty();
    throw OptionError(concat(file.checkpoint.path.string(), " does not fit the network: ", report.faults(),
                             report.loadable() == 0 ? ", and no key that fits." : ".",
                             repairs.empty() ? "" : ' ' + repairs[0].description),
                      concat(!keepsNetwork            ? "cairn-cli match shows each key."
                             : repairs[0].isNewHead() ? "Pass --repair to train --init to do that."
                                                      : "Pass --repair to do that.",
                             report.loadable() > 0 ? " Pass --partial to load only what fits." : ""));
}

} // namespace

std::vector<std::string> LoadedWeights::allNotes() const {
    std::vector<std::string> all = notes;
    if (!untouched.empty())
        all.push_back(concat("Not loaded, and so still at their initial random values: ", listed(untouched, 20), '.'));
    return all;
}

LoadedWeights loadInto(const WeightFile& file, const Network& network, std::int64_t seed, const LoadOptions& options) {
    std::optional<LoadedWeights> loaded = loadIfItFits(file, network, seed, options);
    if (!loaded)
        refuse(options.repair ? withKeyRepairs(file, proposeRepairs(file.tensors(), network)) : file, network);
    return std::move(*loaded);
}

std::optional<LoadedWeights> loadIfItFits(WeightFile file, const Network& network, std::int64_t seed,
                                          const LoadOptions& options) {
    LoadedWeights loaded;
    if (options.repair) {
        const std::vector<Repair> repairs = proposeRepairs(file.tensors(), network);
        file = withKeyRepairs(file, repairs);
        for (auto repair = repairs.begin(); repair != repairs.end() && repair->network.empty(); ++repair)
            loaded.notes.push_back("Repaired: " + repair->description);
    }
    const MatchReport report = matchKeys(file.tensors(), network, file.metadata());
    if (report.loadable() == 0 || (!report.matches() && !options.partial))
        return std::nullopt;

    // Drawing first weights takes seconds for a large network, so it is done only if some of them stay.
    const bool fillsAll = std::ranges::all_of(std::span(report.rows).first(network.entries().size()), &KeyMatch::loads);
    loaded.state = fillsAll ? mapped(network.entries(), [](const Entry& entry) { return NamedArray{entry.key}; })
                            : initialWeights(network, seed);
    for (std::size_t i = 0; i < loaded.state.size(); ++i) {
        if (const KeyMatch& row = report.rows[i]; row.loads())
            loaded.state[i].array = *findArray(file.tensors(), row.key);
        else if (row.status != KeyMatch::Status::Defaulted)
            loaded.untouched.push_back(row.key);
    }
    for (const std::string& note : report.notes())
        loaded.notes.push_back(note);
    if (const std::optional<std::string> stored = file.storedNetwork())
        for (const std::string& difference : computesDifferently(Network(*stored), network))
            loaded.notes.push_back(difference);
    return loaded;
}

} // namespace cairn
