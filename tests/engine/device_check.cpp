#include "core/engine/compute_scope.h"
#include "core/engine/training/feed.h"
#include "core/engine/training/gpu.h"
#include "core/train/trainer.h"
#include "tests/engine/engine.h"

#include <ATen/ops/empty.h>

#include <iostream>

namespace cairn::test {
namespace {

constexpr std::int64_t rows = 100;

Samples images(bool asBytes) {
    std::vector<std::uint8_t> pixels(rows * 2 * 8 * 8);
    for (std::size_t i = 0; i < pixels.size(); ++i)
        pixels[i] = static_cast<std::uint8_t>(i * i % 251);
    std::vector<float> targets(rows);
    for (std::int64_t row = 0; row < rows; ++row)
        targets[row] = static_cast<float>(row % 3);
    Samples samples = Samples::of({2, 8, 8}, {pixels.begin(), pixels.end()}, targets);
    if (asBytes)
        samples.inputs[0].values = Bytes::own(pixels);
    for (int level = 0; asBytes && level < 512; ++level)
        samples.inputs[0].pixelLevels.push_back(static_cast<float>(level) / 256 - 1);
    return samples;
}

bool residentRowsAreTheSame(bool asBytes) {
    const ComputeScope scope(1);
    const Samples samples = images(asBytes);
    std::array batches{at::empty({3, 2, 8, 8}), at::empty({3, 2, 8, 8})};
    for (const bool resident : {false, true}) {
        Feed feed(samples, resident ? &batches.back() : nullptr);
        feed.setOrder({5, 99, 0, 41, 7});
        feed.fill(1, batches[resident ? 1 : 0]);
    }
    return batches[0].equal(batches[1]);
}

std::unique_ptr<Trainer> trainerOn(Device device, const std::string& dropout) {
    const std::string network =
        "Conv2d(?, 8, 3), BatchNorm2d(?), ReLU, MaxPool2d(2), Flatten, " + dropout + ", Linear(?, ?)";
    return makeTrainer({makeObjective(network, "", {2, 8, 8}, 3),
                        {.optimizer = "SGD(lr=0.02, momentum=0.9)", .batchSize = 16},
                        1,
                        images(true),
                        images(true),
                        device});
}

double lossAfter(Trainer& trainer, int epochs) {
    for (int epoch = 0; epoch < epochs; ++epoch)
        trainer.runEpoch({});
    return trainer.validate().loss;
}

bool resumesExactly(Device device) {
    const auto whole = trainerOn(device, "Dropout");
    const auto resumed = trainerOn(device, "Dropout");
    lossAfter(*whole, 4);
    resumed->restore(whole->state());
    return lossAfter(*whole, 4) == lossAfter(*resumed, 4) && whole->state().model == resumed->state().model;
}

bool gpuFollowsTheProcessor() {
    const auto processor = trainerOn(Device::Cpu, "Identity");
    const auto gpu = trainerOn(Device::Cuda, "Identity");
    return std::abs(lossAfter(*gpu, 6) / lossAfter(*processor, 6) - 1) < 1e-4;
}

} // namespace

int checkDevices() {
    int failures = 0;
    const auto report = [&](const char* what, bool passed) {
        std::cout << (passed ? "ok: " : "FAIL ") << what << '\n';
        failures += passed ? 0 : 1;
    };
    report("resident rows and images", residentRowsAreTheSame(false) && residentRowsAreTheSame(true));
    report("exact resume on the processor", resumesExactly(Device::Cpu));
    if (!Gpu::isAvailable()) {
        std::cout << "no GPU, so CUDA is not checked\n";
        return failures;
    }
    report("the GPU's curve", gpuFollowsTheProcessor());
    report("exact resume on the GPU", resumesExactly(Device::Cuda));
    return failures;
}

} // namespace cairn::test
