#include "core/engine/fusion/fusion.h"
#include "core/engine/fusion/operands.h"
#include "core/engine/fusion/patches.h"

#include <ATen/core/Tensor.h>

namespace cairn {
namespace {

/// Conv2d with an optional ReLU and max pool. Each member of a team takes its images a few at a time, so that what
/// lies between the three layers never leaves the cache.
class FusedConvolution {
public:
    FusedConvolution(StepSite& site, const Fused& fused)
        : m_operands(site),
          m_kernels(m_operands.kernels),
          m_images(site.inputType().shape[0]),
          m_filters(fused.unpooled[0]),
          m_outputWidth(fused.unpooled[2]),
          m_pixels(fused.unpooled[1] * m_outputWidth),
          m_group(std::clamp<std::int64_t>(192 / m_pixels, 1, m_images)),
          m_patches(Window::of(site.operation(), site.graph()), site.inputType().row(), fused.unpooled, m_group),
          m_depth(std::ssize(m_patches.taps)),
          m_rectify(fused.rectifies),
          m_in(site.input()),
          m_out(site.output()),
          m_outputSize(elementCount(site.outputType().row())),
          m_team(teamFor(site.operation().multiplications * static_cast<double>(m_images), m_images)),
          m_padded(site, m_team, m_group * m_patches.imageStride),
          m_pool(fused.pool, fused.unpooled, site.outputType().row()) {
        site.keep(m_in.value);
        if (pools())
            preparePooling(site);
        else if (m_rectify)
            site.keep(m_out.value);
        if (!m_out.gradient)
            return;
        m_partialWeights = {site, m_team, m_depth * m_filters};
        m_partialBias = {site, m_team, m_filters};
        m_byFilter = Scratchpad(site, 1, m_depth * m_filters).of(0);
        if (m_in.gradient)
            m_paddedGradient = {site, m_team, m_group * m_patches.imageStride};
    }

    void forward() {
        float* const y = floatsOf(m_out.value);
        forEachGroup([&](int member, Range images) {
            float* const convolved = pools() ? m_convolved.of(member) : y + images.first * m_outputSize;
            m_kernels.multiply({.rows = images.size() * m_pixels,
                                .columns = m_filters,
                                .depth = m_patches.run,
                                .a = m_padded.of(member),
                                .aRows = {.offsets = m_patches.corners.data()},
                                .b = m_operands.weight,
                                .bStride = m_filters,
                                .c = convolved,
                                .cRows = {m_filters},
                                .epilogue = {.bias = m_operands.bias, .rectify = m_rectify && !pools()},
                                .segments = m_patches.runs});
            for (std::int64_t image = images.first; pools() && image < images.end; ++image)
                m_kernels.pool(m_pool.pooling(), convolved + (image - images.first) * m_pixels * m_filters, m_rectify,
                               y + image * m_outputSize,
                               m_winners.empty() ? nullptr : &m_winners[image * m_outputSize]);
        });
    }

    void backward() {
        makeDense(m_out.gradient, MemoryLayout::ChannelsLast);
        makeDense(m_in.gradient, MemoryLayout::ChannelsLast);
        if (m_in.gradient)
            m_kernels.transpose(m_operands.weight, m_filters, m_depth, m_filters, m_byFilter, m_depth);
        forEachGroup([&](int member, Range images) {
            if (images.first == Range{0, m_images}.part(member, m_team).first) {
                std::fill_n(m_partialWeights.of(member), m_depth * m_filters, 0.0F);
                std::fill_n(m_partialBias.of(member), m_filters, 0.0F);
            }
            if (m_in.gradient)
                std::fill_n(m_paddedGradient.of(member), images.size() * m_patches.imageStride, 0.0F);
            if (m_terms.empty())
                backwardDense(member, images);
            else
                backwardSparse(member, images);
            for (std::int64_t image = images.first; m_in.gradient && image < images.end; ++image)
                m_patches.crop(m_paddedGradient.of(member) + (image - images.first) * m_patches.imageStride,
                               floatsOf(m_in.gradient) +
                                   image * m_patches.channels * m_patches.height * m_patches.width);
        });
        float* const forWeight = floatsOf(m_operands.weightGradient);
        if (forWeight)
            m_partialWeights.sumInto(m_kernels, m_terms.empty() ? forWeight : m_byFilter, {0, 1}, m_depth * m_filters);
        if (forWeight && !m_terms.empty())
            m_kernels.transpose(m_byFilter, m_depth, m_filters, m_depth, forWeight, m_filters);
        if (m_operands.biasGradient)
            m_partialBias.sumInto(m_kernels, floatsOf(m_operands.biasGradient), {0, 1}, m_filters);
    }

private:
    /// The gradients that reach one image, listed by filter and, for one window, by tap.
    struct Terms {
        std::vector<SparseTerm> byFilter;
        std::vector<std::int32_t> filterCounts;
        std::vector<SparseTerm> byTap;
        std::vector<std::int32_t> tapCounts;
    };

    bool pools() const { return !m_pool.empty(); }

    void preparePooling(StepSite& site) {
        m_convolved = {site, m_team, m_group * m_pixels * m_filters};
        if (!m_out.gradient)
            return;
        m_winners.resize(m_images * m_outputSize);
        // Only one place in each window has a gradient. Visiting just those pays where a patch's rows fill vectors
        // about as well as the filters do.
        const std::size_t taps = m_pool.taps.size();
        if ((m_patches.run < m_kernels.lanes && m_filters >= m_kernels.lanes) ||
            std::ssize(m_pool.corners) * 3 > m_pixels)
            return;
        m_terms.assign(m_team, {std::vector<SparseTerm>((m_pool.corners.size() + 1) * m_filters),
                                std::vector<std::int32_t>(m_filters), std::vector<SparseTerm>((taps + 1) * m_filters),
                                std::vector<std::int32_t>(taps + 1)});
        for (const std::int64_t corner : m_pool.corners) {
            m_winnerPatches.push_back(0);
            for (const std::int64_t tap : m_pool.taps)
                m_winnerPatches.push_back(static_cast<std::int32_t>(m_patches.corners[(corner + tap) / m_filters]));
        }
    }

    /// Pads each group of images for the member whose share it is.
    void forEachGroup(const std::function<void(int member, Range images)>& work) const {
        const float* const x = floatsOf(m_in.value);
        const std::span<const std::int64_t> strides(m_in.value->strides().data(), 4);
        runTeam(m_team, [&](int member) {
            const Range share = Range{0, m_images}.part(member, m_team);
            for (std::int64_t first = share.first; first < share.end; first += m_group) {
                const Range images{first, std::min(share.end, first + m_group)};
                for (std::int64_t image = first; image < images.end; ++image)
                    m_patches.pad(x + image * strides[0], strides.subspan(1),
                                  m_padded.of(member) + (image - first) * m_patches.imageStride);
                work(member, images);
            }
        });
    }

    void backwardDense(int member, Range images) const {
        const std::int64_t pixels = images.size() * m_pixels;
        float* dy = floatsOf(m_out.gradient) + images.first * m_outputSize;
        if (pools()) {
            float* const spread = m_convolved.of(member);
            std::fill_n(spread, pixels * m_filters, 0.0F);
            for (std::int64_t i = 0; i < images.size(); ++i)
                m_kernels.unpool(m_pool.pooling(), dy + i * m_outputSize, &m_winners[(images.first + i) * m_outputSize],
                                 spread + i * m_pixels * m_filters);
            dy = spread;
        } else if (m_rectify) {
            m_kernels.applyEpilogue(dy, dy, 1, pixels * m_filters,
                                    {.gate = floatsOf(m_out.value) + images.first * m_outputSize});
        }
        if (m_operands.biasGradient)
            sumColumns(m_kernels, dy, pixels, m_filters, m_partialBias.of(member), true);
        if (m_operands.weightGradient)
            m_kernels.multiply({.rows = m_depth,
                                .columns = m_filters,
                                .depth = m_outputWidth,
                                .a = m_padded.of(member),
                                .aRows = {.offsets = m_patches.taps.data()},
                                .step = m_patches.step,
                                .b = dy,
                                .bStride = m_filters,
                                .c = m_partialWeights.of(member),
                                .cRows = {m_filters},
                                .epilogue = {.accumulate = true},
                                .segments = std::span(m_patches.rowCorners).first(pixels / m_outputWidth)});
        for (std::int64_t run = 0; m_in.gradient && run < std::ssize(m_patches.runs); ++run)
            m_kernels.multiply({.rows = pixels,
                                .columns = m_patches.run,
                                .depth = m_filters,
                                .a = dy,
                                .aRows = {m_filters},
                                .b = m_byFilter + run * m_patches.run,
                                .bStride = m_depth,
                                .c = m_paddedGradient.of(member) + m_patches.runs[run],
                                .cRows = {.offsets = m_patches.corners.data()},
                                .epilogue = {.accumulate = true}});
    }

    /// Its weight gradient lies filter by filter.
    void backwardSparse(int member, Range images) {
        Terms& terms = m_terms[member];
        const std::int64_t room = std::ssize(m_pool.corners) + 1;
        for (std::int64_t i = 0; i < images.size(); ++i) {
            std::ranges::fill(terms.filterCounts, 0);
            for (std::int64_t window = 0; window < std::ssize(m_pool.corners); ++window)
                takeWindow(member, (images.first + i) * m_outputSize + window * m_filters, window,
                           i * m_patches.imageStride);
            const SparseSum patches{std::ssize(m_patches.runs), m_patches.run,
                                    m_padded.of(member) + i * m_patches.imageStride, m_patches.rowStride,
                                    m_patches.run};
            for (std::int64_t filter = 0; m_operands.weightGradient && filter < m_filters; ++filter)
                m_kernels.addSparse(patches,
                                    std::span(terms.byFilter).subspan(filter * room, terms.filterCounts[filter]),
                                    m_partialWeights.of(member) + filter * m_depth);
        }
    }

    /// Sorts one window's gradients into the lists, without a branch, and passes them back to the input.
    void takeWindow(int member, std::int64_t start, std::int64_t window, std::int64_t imageOffset) {
        Terms& terms = m_terms[member];
        const float* const dy = floatsOf(m_out.gradient) + start;
        const std::int32_t* const winners = &m_winners[start];
        const std::int64_t lists = std::ssize(terms.tapCounts);
        const std::int64_t room = std::ssize(m_pool.corners) + 1;
        const std::int32_t* const patchOf = &m_winnerPatches[window * lists];
        float* const bias = m_partialBias.of(member);
        std::ranges::fill(terms.tapCounts, 0);
        for (std::int64_t filter = 0, filters = m_filters, depth = m_depth; filter < filters; ++filter) {
            const std::int32_t list = winners[filter] - noWinner;
            const float gradient = dy[filter];
            terms.byTap[list * filters + terms.tapCounts[list]++] = {static_cast<std::int32_t>(filter * depth),
                                                                     gradient};
            terms.byFilter[filter * room + terms.filterCounts[filter]] = {patchOf[list], gradient};
            terms.filterCounts[filter] += list != 0 ? 1 : 0;
            bias[filter] += gradient * static_cast<float>(list != 0);
        }
        const SparseSum filters{std::ssize(m_patches.runs), m_patches.run, m_byFilter, m_patches.run,
                                m_patches.rowStride};
        for (std::int64_t list = 1; m_in.gradient && list < lists; ++list)
            m_kernels.addSparse(filters, std::span(terms.byTap).subspan(list * m_filters, terms.tapCounts[list]),
                                m_paddedGradient.of(member) + imageOffset + patchOf[list]);
    }

    Operands m_operands;
    const Kernels& m_kernels;
    std::int64_t m_images;
    std::int64_t m_filters;
    std::int64_t m_outputWidth;
    std::int64_t m_pixels;
    std::int64_t m_group;
    Patches m_patches;
    std::int64_t m_depth;
    bool m_rectify;
    Signal m_in;
    Signal m_out;
    std::int64_t m_outputSize;
    int m_team;
    Scratchpad m_padded;
    Scratchpad m_paddedGradient;
    Scratchpad m_convolved;
    Scratchpad m_partialWeights;
    Scratchpad m_partialBias;
    /// The weight, and then its gradient, transposed.
    float* m_byFilter = nullptr;
    PoolWindows m_pool;
    std::vector<std::int32_t> m_winners;
    /// For each window, the patch of each winner, after a place for noWinner.
    std::vector<std::int32_t> m_winnerPatches;
    std::vector<Terms> m_terms;
};

} // namespace

void addFusedConvolution(StepSite& site) {
    site.addBoth(std::make_shared<FusedConvolution>(site, Fused(site.operation())));
}

} // namespace cairn
