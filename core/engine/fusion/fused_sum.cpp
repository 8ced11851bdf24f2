#include "core/engine/fusion/fusion.h"
#include "core/engine/fusion/operands.h"
#include "core/engine/fusion/team.h"
#include "core/engine/weights.h"

#include <algorithm>

namespace cairn {

bool planFusedSum(Plan& plan, const Shape& row, Signal& main, Signal bypass, bool rectify) {
    const Kernels* const kernels = plan.weights().kernels();
    if (!kernels || !main.disposable || (bypass.gradient && !main.gradient))
        return false;
    const std::int64_t size = plan.rows() * elementCount(row);
    // In pieces, so that the second of two passes finds its piece in the cache.
    const auto inPieces = [size,
                           team = teamFor(static_cast<double>(size), size)](const std::function<void(Range)>& work) {
        constexpr std::int64_t piece = 1 << 13;
        runTeam(team, [&](int member) {
            const Range share = Range{0, size}.part(member, team, piece);
            for (std::int64_t first = share.first; first < share.end; first += piece)
                work({first, std::min(share.end, first + piece)});
        });
    };
    plan.addForward([=, copy = plan.slot()] {
        makeDense(main.value);
        const float* const added = denseValues(bypass.value, copy);
        inPieces([&](Range part) {
            kernels->applyEpilogue(added + part.first, floatsOf(main.value) + part.first, 1, part.size(),
                                   {.accumulate = true, .rectify = rectify});
        });
    });
    if (main.gradient)
        plan.addBackward([=] {
            makeDense(main.gradient);
            makeDense(bypass.gradient);
            inPieces([&](Range part) {
                float* const dy = floatsOf(main.gradient) + part.first;
                if (rectify)
                    kernels->applyEpilogue(dy, dy, 1, part.size(), {.gate = floatsOf(main.value) + part.first});
                if (bypass.gradient)
                    std::copy_n(dy, part.size(), floatsOf(bypass.gradient) + part.first);
            });
        });
    main = {main.value, main.gradient, !rectify};
    return true;
}

} // namespace cairn
