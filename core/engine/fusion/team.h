#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>

namespace cairn {

struct Range {
    std::int64_t first = 0;
    std::int64_t end = 0;

    std::int64_t size() const { return end - first; }
    /// One of `count` nearly equal parts, which meet at multiples of `grain`.
    Range part(int index, int count, std::int64_t grain = 1) const {
        const std::int64_t grains = (size() + grain - 1) / grain;
        return {std::min(end, first + grains * index / count * grain),
                std::min(end, first + grains * (index + 1) / count * grain)};
    }
};

/// As many of the calling thread's workers as this many multiplications are worth, and no more than `most`.
int teamFor(double multiplications, std::int64_t most);
/// Calls `work` with 0 up to `members`, side by side if cores are free. It must not throw, or wait.
void runTeam(int members, const std::function<void(int member)>& work);
/// The same, but always side by side, for work that is about the threads themselves.
void runWholeTeam(int members, const std::function<void(int member)>& work);

} // namespace cairn
