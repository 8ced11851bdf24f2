#include "core/engine/fusion/fusion.h"
#include "core/engine/fusion/operands.h"
#include "core/engine/fusion/patches.h"
#include "core/engine/steps/batch_norm_settings.h"

#include <ATen/core/Tensor.h>

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

/// BatchNorm with an optional ReLU and max pool, in two passes each way: one for the sums, and one that uses them.
class FusedBatchNorm {
public:
    FusedBatchNorm(StepSite& site, const Fused& fused)
        : m_operands(site),
          m_kernels(m_operands.kernels),
          m_settings(site.operation()),
          m_layout(site.outputType().layout),
          m_images(site.inputType().shape[0]),
          m_channels(fused.unpooled[0]),
          m_inputSize(elementCount(fused.unpooled)),
          m_outputSize(elementCount(site.outputType().row())),
          m_count(static_cast<double>(m_images * m_inputSize) / static_cast<double>(m_channels)),
          m_group(fused.pool ? 1 : std::max<std::int64_t>(1, cachedValues / m_inputSize)),
          m_team(teamFor(static_cast<double>(m_images * m_inputSize), m_images)),
          m_rectify(fused.rectifies),
          m_pool(fused.pool, fused.unpooled, site.outputType().row()),
          m_in(site.input()),
          // These passes wait on memory, so the gradient is turned into the input's where it lies.
          m_out(site.output({.gradient = fused.pool ? nullptr : m_in.gradient})),
          m_inputCopy(site.slot()),
          m_runningMean(floatsOf(site.input(BatchNormSettings::meanInput).value)),
          m_runningVariance(floatsOf(site.input(BatchNormSettings::varianceInput).value)),
          m_batches(site.input(BatchNormSettings::counterInput).value->mutable_data_ptr<std::int64_t>()),
          m_sums(site, m_team, 2 * m_channels),
          m_mean(m_channels),
          m_inverseSpread(m_channels),
          m_gain(m_channels),
          m_scale(m_channels),
          m_shift(m_channels) {
        site.keep(m_in.value);
        if (fused.pool)
            m_image = {site, m_team, m_inputSize};
        else if (m_rectify)
            site.keep(m_out.value);
        if (fused.pool && m_out.gradient)
            m_winners.resize(m_images * m_outputSize);
    }

    void forward() {
        m_x = denseValues(m_in.value, m_inputCopy, m_layout);
        if (m_settings.usesBatch)
            measureBatch();
        for (std::int64_t channel = 0; channel < m_channels; ++channel) {
            if (!m_settings.usesBatch)
                standardise(channel, m_runningMean[channel], m_runningVariance[channel]);
            m_shift[channel] = m_operands.bias ? m_operands.bias[channel] : 0;
        }
        float* const y = floatsOf(m_out.value);
        forEachGroup([&](int member, Range images) {
            float* const out = y + images.first * m_outputSize;
            m_kernels.mapChannels(
                centred(images),
                {.scale = m_gain.data(), .shift = m_shift.data(), .rectify = m_rectify && m_pool.empty()},
                m_pool.empty() ? out : m_image.of(member));
            if (!m_pool.empty())
                m_kernels.pool(m_pool.pooling(), m_image.of(member), m_rectify, out,
                               m_winners.empty() ? nullptr : &m_winners[images.first * m_outputSize]);
        });
    }

    void backward() {
        makeDense(m_out.gradient, m_layout);
        makeDense(m_in.gradient, m_layout);
        float* const weightGradient = floatsOf(m_operands.weightGradient);
        float* const biasGradient = floatsOf(m_operands.biasGradient);
        const float* const sums =
            sumOverBatch([&](int member, Range images) { return normalisedGradient(member, images, true); });
        for (std::int64_t channel = 0; channel < m_channels; ++channel) {
            const double forWeight = double{sums[m_channels + channel]} * m_inverseSpread[channel];
            if (weightGradient)
                weightGradient[channel] = static_cast<float>(forWeight);
            if (biasGradient)
                biasGradient[channel] = sums[channel];
            // Each value also moves the batch's mean and variance.
            const double share = m_settings.usesBatch ? -m_gain[channel] / m_count : 0;
            m_scale[channel] = static_cast<float>(share * forWeight * m_inverseSpread[channel]);
            m_shift[channel] = static_cast<float>(share * sums[channel]);
        }
        if (m_in.gradient)
            forEachGroup([&](int member, Range images) {
                m_kernels.mapChannels(
                    centred(images),
                    {m_scale.data(), m_shift.data(), normalisedGradient(member, images, false), m_gain.data()},
                    floatsOf(m_in.gradient) + images.first * m_inputSize);
            });
    }

private:
    static constexpr std::int64_t cachedValues = 1 << 14;

    Centred centred(Range images) const {
        return {m_x + images.first * m_inputSize, m_mean.data(), images.size() * m_inputSize / m_channels, m_channels};
    }

    void forEachGroup(const std::function<void(int member, Range images)>& work) const {
        runTeam(m_team, [&](int member) {
            const Range share = Range{0, m_images}.part(member, m_team);
            for (std::int64_t first = share.first; first < share.end; first += m_group)
                work(member, {first, std::min(share.end, first + m_group)});
        });
    }

    const float* sumOverBatch(const std::function<const float*(int member, Range images)>& factors) const {
        for (int member = 0; member < m_team; ++member)
            std::fill_n(m_sums.of(member), 2 * m_channels, 0.0F);
        forEachGroup([&](int member, Range images) {
            m_kernels.addMoments(centred(images), factors(member, images), m_sums.of(member));
        });
        m_sums.sumInto(m_kernels, m_sums.of(0), {0, 1}, 2 * m_channels);
        return m_sums.of(0);
    }

    void standardise(std::int64_t channel, double mean, double variance) {
        const double inverse = 1 / std::sqrt(variance + m_settings.epsilon);
        m_mean[channel] = static_cast<float>(mean);
        m_inverseSpread[channel] = static_cast<float>(inverse);
        m_gain[channel] = static_cast<float>(m_operands.weight ? inverse * m_operands.weight[channel] : inverse);
    }

    void measureBatch() {
        // Squares about 0 would cancel where the mean is far from it. The mean of a few rows is near enough.
        const auto few = static_cast<std::int64_t>(std::min(m_count, 64.0));
        sumColumns(m_kernels, m_x, few, m_channels, m_mean.data(), false);
        for (float& mean : m_mean)
            mean /= static_cast<float>(few);
        const float* const sums = sumOverBatch([](int, Range) { return nullptr; });
        const double momentum = m_settings.momentumAt(++*m_batches);
        for (std::int64_t channel = 0; channel < m_channels; ++channel) {
            const double offset = sums[channel] / m_count;
            const double mean = m_mean[channel] + offset;
            const double variance = std::max(sums[m_channels + channel] / m_count - offset * offset, 0.0);
            standardise(channel, mean, variance);
            m_runningMean[channel] = static_cast<float>(momentum * mean + (1 - momentum) * m_runningMean[channel]);
            m_runningVariance[channel] = static_cast<float>(momentum * variance * m_count / (m_count - 1) +
                                                            (1 - momentum) * m_runningVariance[channel]);
        }
    }

    /// The gradient before the ReLU and the pool. Undoing a pool twice costs less than keeping the result.
    const float* normalisedGradient(int member, Range images, bool isFirstPass) const {
        const std::int64_t start = images.first * m_outputSize;
        float* const dy = floatsOf(m_out.gradient) + start;
        if (!m_pool.empty()) {
            std::fill_n(m_image.of(member), m_inputSize, 0.0F);
            m_kernels.unpool(m_pool.pooling(), dy, &m_winners[start], m_image.of(member));
            return m_image.of(member);
        }
        if (m_rectify && isFirstPass)
            m_kernels.applyEpilogue(dy, dy, 1, images.size() * m_outputSize, {.gate = floatsOf(m_out.value) + start});
        return dy;
    }

    Operands m_operands;
    const Kernels& m_kernels;
    BatchNormSettings m_settings;
    MemoryLayout m_layout;
    std::int64_t m_images;
    std::int64_t m_channels;
    std::int64_t m_inputSize;
    std::int64_t m_outputSize;
    /// The values of one channel in the batch.
    double m_count;
    std::int64_t m_group;
    int m_team;
    bool m_rectify;
    PoolWindows m_pool;
    Signal m_in;
    Signal m_out;
    at::Tensor* m_inputCopy;
    const float* m_x = nullptr;
    float* m_runningMean;
    float* m_runningVariance;
    std::int64_t* m_batches;
    Scratchpad m_sums;
    Scratchpad m_image;
    std::vector<std::int32_t> m_winners;
    std::vector<float> m_mean;
    std::vector<float> m_inverseSpread;
    std::vector<float> m_gain;
    std::vector<float> m_scale;
    std::vector<float> m_shift;
};

} // namespace

void addFusedBatchNorm(StepSite& site) {
    site.addBoth(std::make_shared<FusedBatchNorm>(site, Fused(site.operation())));
}

} // namespace cairn
