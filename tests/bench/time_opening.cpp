#include "core/checkpoint/tree.h"
#include "core/checkpoint/weights.h"

#include <chrono>
#include <fstream>
#include <iostream>

namespace {

std::int64_t peakKilobytes() {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != "VmHWM:";) {
    }
    std::int64_t peak = 0;
    status >> peak;
    return peak;
}

} // namespace

/// Lists a checkpoint, and prints its number of tensors, the seconds taken and the kilobytes of extra memory.
int main(int argc, char** argv) {
    if (argc != 2)
        return 2;
    const std::int64_t before = peakKilobytes();
    const auto start = std::chrono::steady_clock::now();
    const cairn::Checkpoint checkpoint = cairn::openCheckpoint(argv[1]);
    const std::size_t tensors = cairn::allTensors(checkpoint.root).size();
    cairn::chooseWeights(checkpoint, {});
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    std::cout << tensors << ' ' << taken.count() << ' ' << peakKilobytes() - before << '\n';
}
