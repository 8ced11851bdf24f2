#include "core/engine/compute_scope.h"
#include "core/engine/fusion/kernels.h"
#include "core/engine/fusion/team.h"
#include "core/engine/training/gpu.h"
#include "core/platform/parallel.h"
#include "core/train/trainer.h"
#include "tests/engine/engine.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <iomanip>
#include <iostream>
#include <random>

namespace cairn::test {
namespace {

struct Workload {
    std::string name;
    std::string network;
    Shape input;
    std::int64_t classes;
    std::string optimizer;
    std::int64_t batch;
    std::int64_t steps;
};

Samples madeUp(const Workload& workload, std::int64_t rows) {
    std::mt19937 engine(static_cast<unsigned>(rows));
    std::normal_distribution<float> normal;
    std::vector<float> inputs(rows * elementCount(workload.input));
    std::ranges::generate(inputs, [&] { return normal(engine); });
    std::vector<float> targets(rows);
    std::ranges::generate(targets, [&] {
        return workload.classes > 0 ? static_cast<float>(engine() % workload.classes) : normal(engine);
    });
    return Samples::of(workload.input, std::move(inputs), std::move(targets));
}

} // namespace

double peakRate() {
    const Kernels* const kernels = fastKernels();
    if (!kernels)
        return notMeasured;
    constexpr std::int64_t rows = 24, columns = 64, depth = 96, repeats = 2000;
    const ComputeScope scope(availableCores());
    double quickest = INFINITY;
    for (int attempt = 0; attempt < 50; ++attempt) {
        const auto start = std::chrono::steady_clock::now();
        runTeam(availableCores(), [&](int) {
            alignas(64) std::array<float, depth * columns> operand{};
            alignas(64) std::array<float, rows * columns> result{};
            for (int i = 0; i < repeats; ++i)
                kernels->multiply({rows,
                                   columns,
                                   depth,
                                   operand.data(),
                                   {depth},
                                   1,
                                   operand.data(),
                                   columns,
                                   result.data(),
                                   {columns}});
        });
        quickest = std::min(quickest, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return 2.0 * rows * columns * depth * repeats * availableCores() / quickest;
}

void benchEngine() {
    const std::string table = "Linear(?, 128), ReLU, Linear(?, ?)";
    const std::vector<Workload> workloads{
        {"table-full", table, {18}, 0, "SGD(lr=0.1)", 1725, 1},
        {"table-adam", table, {18}, 0, "Adam", 64, 27},
        {"shapes", "Flatten, Linear(?, 64), ReLU, Linear(?, ?)", {3, 32, 32}, 3, "AdamW", 10, 100},
        {"fashion-mlp", "Flatten, Linear(?, 256), ReLU, Linear(?, ?)", {1, 28, 28}, 10, "Adam", 64, 100},
        {"cifar-cnn",
         "Conv2d(?, 32, 3, padding=1), ReLU, MaxPool2d(2), Conv2d(?, 64, 3, padding=1), ReLU, MaxPool2d(2), Flatten, "
         "Linear(?, 512), ReLU, Linear(?, ?)",
         {3, 32, 32},
         10,
         "Adam",
         64,
         10}};
    for (const Workload& workload : workloads) {
        const auto trainer = makeTrainer({makeObjective(workload.network, "", workload.input, workload.classes),
                                          {.optimizer = workload.optimizer, .batchSize = workload.batch},
                                          1,
                                          madeUp(workload, workload.batch * workload.steps),
                                          madeUp(workload, 2),
                                          Gpu::isAvailable() ? Device::Cuda : Device::Cpu});
        double quickest = INFINITY;
        for (double spent = 0; spent < 1;) {
            const double seconds = trainer->runEpoch({}).seconds;
            quickest = std::min(quickest, seconds);
            spent += seconds;
        }
        std::cout << std::left << std::setw(14) << workload.name
                  << formatScore(1e6 * quickest / static_cast<double>(workload.steps)) << " µs a step, on "
                  << (Gpu::isAvailable() ? Gpu::model() : counted(trainer->recipe().threads, "thread")) << '\n';
    }
}

} // namespace cairn::test
