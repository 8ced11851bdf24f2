#include "core/model/fusion/team.h"

#include <omp.h>

namespace cairn {

int teamFor(double multiplications, std::int64_t most) {
    constexpr double leastShare = 1e5;
    const auto limit = static_cast<double>(std::clamp<std::int64_t>(most, 1, ::omp_get_max_threads()));
    return static_cast<int>(std::clamp(multiplications / leastShare, 1.0, limit));
}

void runTeam(int members, const std::function<void(int)>& work) {
    if (members == 1)
        return work(0);
    // The whole team always starts, since changing its size costs more than an idle member does.
#pragma omp parallel for schedule(static, 1)
    for (int member = 0; member < members; ++member)
        work(member);
}

} // namespace cairn
