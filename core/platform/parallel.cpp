#include "core/platform/parallel.h"

#include "core/platform/job_limits.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>
#include <mutex>
#include <sched.h>
#include <thread>
#include <vector>

namespace cairn {

int availableCores() {
    static const double quota = std::ceil(readJobLimits().cores);
    cpu_set_t allowed;
    const int cores = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return static_cast<int>(std::min<double>(cores, quota));
}

void forEachInParallel(std::int64_t count, const Progress& progress, const std::function<void(std::int64_t)>& work,
                       int threads) {
    constexpr std::int64_t mostReports = 200;
    std::atomic<std::int64_t> next = 0;
    std::mutex failuresLock;
    std::map<std::int64_t, std::exception_ptr> failures;

    const auto drain = [&](const Progress& reporter) {
        std::int64_t nextReport = 0;
        for (std::int64_t index = next++; index < count; index = next++) {
            try {
                progress.check();
                if (index >= nextReport) {
                    reporter.update(index, count);
                    nextReport = index + count / mostReports;
                }
                work(index);
            } catch (...) {
                next = count;
                const std::scoped_lock lock(failuresLock);
                failures.emplace(index, std::current_exception());
            }
        }
    };
    {
        std::vector<std::jthread> others(std::clamp<std::int64_t>(count, 1, threads) - 1);
        for (std::jthread& thread : others)
            thread = std::jthread(drain, Progress{});
        drain(progress);
    }
    if (!failures.empty())
        std::rethrow_exception(failures.begin()->second);
    progress.update(count, count);
}

} // namespace cairn
