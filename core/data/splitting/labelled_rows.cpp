#include "core/data/splitting/labelled_rows.h"

#include "core/data/splitting/units.h"

namespace cairn {

double LabelledRows::usualTargetGap() const {
    constexpr std::uint64_t pairs = 8000;
    double sum = 0;
    const auto drawn = [&](std::uint64_t draw) { return static_cast<std::int64_t>(scrambled(draw) % targets.size()); };
    for (std::uint64_t pair = 0; pair < pairs; ++pair)
        sum += targetGap(drawn(2 * pair), drawn(2 * pair + 1));
    return sum / pairs;
}

} // namespace cairn
