#include "core/checkpoint/convert.h"

#include "core/base/text.h"
#include "core/checkpoint/writer.h"

namespace cairn {

void saveWeights(const Path& out, const StateDict& weights) {
    if (lowercased(out.extension().string()) == ".safetensors")
        saveSafetensors(out, weights);
    else
        saveCheckpoint(out, Value::stateDict(weights));
}

} // namespace cairn
