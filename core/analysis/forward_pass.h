#pragma once

#include "core/analysis/loading/loading.h"

namespace cairn {

struct ForwardResult {
    /// Named output_0, output_1, …
    StateDict outputs;
    std::vector<std::string> notes;
};

/// The bare forward pass in evaluation mode, with nothing scaled or reshaped. There is an array for each argument of
/// `forward`, by name. An empty `network` stands for the one that the file records.
ForwardResult runForward(const WeightFile& file, const std::string& network, const StateDict& inputs,
                         const LoadOptions& options);

} // namespace cairn
