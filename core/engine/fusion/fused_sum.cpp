#include "core/engine/fusion/fusion.h"
#include "core/engine/fusion/operands.h"
#include "core/engine/weights.h"

#include <algorithm>

namespace cairn {
namespace {

/// A sum and an optional ReLU, over the first term where that may be overwritten.
class FusedSum {
public:
    explicit FusedSum(StepSite& site)
        : m_kernels(*site.weights().kernels()),
          m_rectify(Fused(site.operation()).rectifies),
          m_layout(site.outputType().layout),
          m_size(elementCount(site.outputType().shape)),
          m_team(teamFor(static_cast<double>(m_size), m_size)),
          m_first(site.input(0)),
          m_second(site.input(1)),
          m_out(site.output({site.mayOverwriteInput() ? m_first.value : nullptr, m_first.gradient})),
          m_copies{site.slot(), site.slot()} {
        if (m_rectify)
            site.keep(m_out.value);
    }

    void forward() const {
        makeDense(m_out.value, m_layout);
        const float* const first = denseValues(m_first.value, m_copies[0], m_layout);
        const float* const second = denseValues(m_second.value, m_copies[1], m_layout);
        float* const sum = floatsOf(m_out.value);
        inPieces([&](Range part) {
            if (sum != first)
                std::copy_n(first + part.first, part.size(), sum + part.first);
            m_kernels.applyEpilogue(second + part.first, sum + part.first, 1, part.size(),
                                    {.accumulate = true, .rectify = m_rectify});
        });
    }

    void backward() const {
        makeDense(m_out.gradient, m_layout);
        makeDense(m_second.gradient, m_layout);
        inPieces([&](Range part) {
            float* const dy = floatsOf(m_out.gradient) + part.first;
            if (m_rectify)
                m_kernels.applyEpilogue(dy, dy, 1, part.size(), {.gate = floatsOf(m_out.value) + part.first});
            if (m_second.gradient)
                std::copy_n(dy, part.size(), floatsOf(m_second.gradient) + part.first);
        });
    }

private:
    /// In pieces, so that the second of two passes finds its piece in the cache.
    void inPieces(const std::function<void(Range)>& work) const {
        constexpr std::int64_t piece = 1 << 13;
        runTeam(m_team, [&](int member) {
            const Range share = Range{0, m_size}.part(member, m_team, piece);
            for (std::int64_t first = share.first; first < share.end; first += piece)
                work({first, std::min(share.end, first + piece)});
        });
    }

    const Kernels& m_kernels;
    bool m_rectify;
    MemoryLayout m_layout;
    std::int64_t m_size;
    int m_team;
    Signal m_first;
    Signal m_second;
    Signal m_out;
    std::array<at::Tensor*, 2> m_copies;
};

} // namespace

void addFusedSum(StepSite& site) {
    site.addBoth(std::make_shared<FusedSum>(site));
}

} // namespace cairn
