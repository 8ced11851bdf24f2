#include "core/engine/fusion/team.h"

#include <omp.h>

#include <chrono>

namespace cairn {

int teamFor(double multiplications, std::int64_t most) {
    constexpr double leastShare = 1e5;
    const auto limit = static_cast<double>(std::clamp<std::int64_t>(most, 1, ::omp_get_max_threads()));
    return static_cast<int>(std::clamp(multiplications / leastShare, 1.0, limit));
}

void runWholeTeam(int members, const std::function<void(int)>& work) {
    if (members == 1)
        return work(0);
    // The whole team always starts, since changing its size costs more than an idle member does.
#pragma omp parallel for schedule(static, 1)
    for (int member = 0; member < members; ++member)
        work(member);
}

void runTeam(int members, const std::function<void(int)>& work) {
    using namespace std::chrono_literals;
    using Clock = std::chrono::steady_clock;
    if (members == 1)
        return work(0);
    // On a busy machine, a thread that has lost its core holds up every layer. The caller then does all the shares
    // for a while, which gives the same bits.
    thread_local Clock::time_point aloneUntil;
    thread_local Clock::time_point forgivenAt;
    const Clock::time_point start = Clock::now();
    if (start < aloneUntil) {
        for (int member = 0; member < members; ++member)
            work(member);
        return;
    }
    Clock::duration oneShare{};
    runWholeTeam(members, [&](int member) {
        work(member);
        if (member == 0)
            oneShare = Clock::now() - start;
    });
    const Clock::time_point end = Clock::now();
    // A brief hold-up, such as a checkpoint being written, is forgiven as time passes.
    const Clock::duration lost = std::max(Clock::duration::zero(), end - start - members * oneShare);
    forgivenAt = std::max(forgivenAt, start) + 2 * lost;
    if (forgivenAt - end > 20ms)
        aloneUntil = end + 300ms;
}

} // namespace cairn
