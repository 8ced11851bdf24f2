#include "core/engine/fusion/kernels.h"
#include "core/engine/training/evaluator.h"
#include "core/engine/training/generator.h"
#include "core/engine/training/gpu.h"
#include "core/engine/training/linear_model.h"
#include "core/engine/training/training_loop.h"
#include "core/platform/hardware.h"
#include "core/train/engine_library.h"

#include <ATen/Version.h>
#include <torch/headeronly/version.h>

namespace cairn {
namespace {

// Raise this with any change that alters the bits that a run computes.
constexpr int engineVersion = 2;

std::string wordAfter(const std::string& text, std::string_view mark) {
    const std::size_t found = text.find(mark);
    const std::string rest = found == std::string::npos ? "" : text.substr(found + mark.size());
    return rest.substr(0, rest.find_first_of(", \n"));
}

Machine thisMachine(bool withGpu) {
    static const std::string build = at::show_config();
    return {.engine = engineVersion,
            .libtorch = TORCH_VERSION,
            .libraries = concat("BLAS ", wordAfter(build, "BLAS_INFO="), ", oneDNN ", wordAfter(build, "MKL-DNN ")),
            .processor = processorModel(),
            .instructions =
                concat(at::get_cpu_capability(), ", fused ", fastKernels() ? fastKernels()->instructions : "nothing"),
            .gpu = withGpu ? Gpu::model() : ""};
}

void checkGeneratorState(const Array& state) {
    Generator(0).setState(state);
}

} // namespace

extern "C" const EngineLibrary cairnEngineLibrary{.machine = thisMachine,
                                                  .hasGpu = Gpu::isAvailable,
                                                  .checkGeneratorState = checkGeneratorState,
                                                  .scoreOutputs = scoreOutputs,
                                                  .inferInTrainingMode = inferInTrainingMode,
                                                  .forwardArrays = forwardArrays,
                                                  .makeTrainer = makeTrainingLoop,
                                                  .infer = inferInEvaluationMode,
                                                  .initialWeights = drawInitialWeights,
                                                  .predictLinearly = fitAndPredictLinearly};

} // namespace cairn
