#include "core/train/compute.h"

#include "core/engine/fusion/kernels.h"
#include "core/engine/fusion/team.h"
#include "core/network/network.h"
#include "core/platform/file.h"
#include "core/platform/parallel.h"
#include "core/train/gpu.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/Version.h>
#include <ATen/core/LegacyTypeDispatch.h>
#include <dlfcn.h>
#include <torch/headeronly/version.h>

#include <algorithm>
#include <fstream>
#include <malloc.h>
#include <mutex>
#include <unistd.h>

namespace cairn {
namespace {

// Raise this with any change that alters the bits that a run computes.
constexpr int engineVersion = 2;

/// Stops glibc from handing freed blocks back to the system, only to fault them in again a step later.
void keepFreedMemory() {
    // NOLINTBEGIN(concurrency-mt-unsafe): mallopt takes the allocator's own lock.
    ::mallopt(M_MMAP_THRESHOLD, 32 << 20);
    ::mallopt(M_TRIM_THRESHOLD, 512 << 20);
    ::mallopt(M_TOP_PAD, 64 << 20);
    // NOLINTEND(concurrency-mt-unsafe)
}

/// LLVM's OpenMP registers each process in a file, which it makes and then sizes. A process that is killed in between
/// leaves it empty, and the next one to get that process id maps it, and dies of SIGBUS.
void clearEmptyRegistration() {
    const Path file = concat("/dev/shm/__KMP_REGISTERED_LIB_", ::getpid(), '_', ::getuid());
    if (std::error_code absent; std::filesystem::file_size(file, absent) == 0)
        std::filesystem::remove(file, absent);
}

/// The rest of the first line that holds `mark`.
std::string textAfter(std::istream&& lines, std::string_view mark) {
    for (std::string line; std::getline(lines, line);)
        if (const std::size_t at = line.find(mark); at != std::string::npos)
            return line.substr(at + mark.size());
    return {};
}

std::string wordAfter(const std::string& text, std::string_view mark) {
    const std::string rest = textAfter(std::istringstream(text), mark);
    return rest.substr(0, rest.find_first_of(", "));
}

} // namespace

void loadLibTorch() {
    static const std::string failure = [] {
        keepFreedMemory();
        clearEmptyRegistration();
        // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps this message for each thread.
        return ::dlopen("libtorch_cpu.so", RTLD_LAZY | RTLD_GLOBAL) ? "" : ::dlerror();
    }();
    if (!failure.empty())
        throw Error("LibTorch could not be loaded: ", failure, ". Install or build Cairn again.");
}

struct ComputeScope::Guards {
    at::AutoDispatchBelowADInplaceOrView noAutograd;
};

ComputeScope::ComputeScope(int threads) : m_guards(std::make_unique<Guards>()) {
    loadLibTorch();
    if (at::get_num_threads() != threads) {
        // Setting the count also rebuilds a pool that the whole process shares.
        static std::mutex pool;
        const std::lock_guard lock(pool);
        at::set_num_threads(threads);
    }
    // The moments of a unit that has died decay into denormals, which are many times slower to compute with.
    // LLVM's OpenMP undoes this when a team joins, so it must never depend on whether the machine is busy.
    runWholeTeam(threads, [](int) { at::globalContext().setFlushDenormal(true); });
}

ComputeScope::~ComputeScope() {
    at::globalContext().setFlushDenormal(false);
}

int threadsFor(const Network& network, std::int64_t batchRows) {
    constexpr double workPerThread = 2e6;
    constexpr double workPerUpdate = 30;
    constexpr int mostThreads = 16;
    const double work = network.multiplicationsPerRow() * static_cast<double>(batchRows) +
                        workPerUpdate * static_cast<double>(network.count(Entry::Role::Parameter));
    return static_cast<int>(std::clamp<double>(work / workPerThread, 1, std::min(availableCores(), mostThreads)));
}

Machine thisMachine(bool withGpu) {
    loadLibTorch();
    // Reading /proc/cpuinfo takes as long as a short run does.
    static const std::string processor = textAfter(std::ifstream("/proc/cpuinfo"), "model name\t: ");
    static const std::string build = at::show_config();
    return {.engine = engineVersion,
            .libtorch = TORCH_VERSION,
            .libraries = concat("BLAS ", wordAfter(build, "BLAS_INFO="), ", oneDNN ", wordAfter(build, "MKL-DNN ")),
            .processor = processor,
            .instructions =
                concat(at::get_cpu_capability(), ", fused ", fastKernels() ? fastKernels()->instructions : "nothing"),
            .gpu = withGpu ? Gpu::model() : ""};
}

} // namespace cairn
