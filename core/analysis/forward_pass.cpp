#include "core/analysis/forward_pass.h"

#include "core/analysis/interpretation/first_reading.h"
#include "core/analysis/loading/source_solving.h"
#include "core/base/lists.h"
#include "core/platform/memory.h"
#include "core/train/engine_library.h"

namespace cairn {

ForwardResult runForward(const WeightFile& file, const std::string& text, const StateDict& inputs,
                         const LoadOptions& options) {
    const std::optional<std::string> stored = text.empty() ? file.storedNetwork() : std::nullopt;
    if (text.empty() && !stored)
        throw OptionError(file.checkpoint.path.string() + " does not record its network.", "Name it with --network.");
    if (inputs.empty())
        throw Error("The input holds no array.");
    verifyChecksums(file.checkpoint);
    const Network network =
        Network::forArrays(stored ? *stored : solvedNetwork(text, file, false), inputs, outputsOf(file));
    requireMemory(sizeof(float) *
                      (2 * static_cast<double>(network.count(Entry::Role::Parameter)) + network.activationsPerRow()),
                  "This forward pass", "Give it fewer rows at a time.");
    const LoadedWeights loaded = loadInto(file, network, 0, options);
    ForwardResult result{.notes = network.notes()};
    extend(result.notes, loaded.allNotes());
    for (Array& output : engine().forwardArrays(network, loaded.state, inputs))
        result.outputs.push_back({concat("output_", result.outputs.size()), std::move(output)});
    return result;
}

} // namespace cairn
