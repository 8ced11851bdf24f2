#include "core/engine/fusion/fusion.h"
#include "core/engine/fusion/operands.h"

#include <ATen/core/Tensor.h>

namespace cairn {
namespace {

using Upcoming = decltype(Product::upcoming);

/// Linear and an optional ReLU. A team divides whichever is larger, the batch or the weight, so that each member
/// meets the same memory in every pass.
class FusedLinear {
public:
    FusedLinear(StepSite& site, const Fused& fused)
        : m_operands(site),
          m_kernels(m_operands.kernels),
          m_rows(site.inputType().shape[0]),
          m_inputs(site.inputType().shape[1]),
          m_outputs(site.outputType().shape[1]),
          m_inputMajor(site.input(1).value->strides() != at::IntArrayRef(site.inputType(1).strides())),
          m_byInputs(m_inputMajor && m_inputs > m_rows),
          m_rectify(fused.rectifies),
          m_gatesOutput(fused.gatesOutput),
          m_gatesInput(fused.gatesInput),
          m_in(site.input()),
          m_out(site.output()),
          m_inputCopy(site.slot()) {
        site.keep(m_in.value);
        if (m_rectify)
            site.keep(m_out.value);
        // Reading and updating a weight costs about as much as this many more rows.
        constexpr std::int64_t rowsPerUpdate = 8;
        m_team = teamFor(site.operation().multiplications * static_cast<double>(m_rows + rowsPerUpdate),
                         m_byInputs ? m_inputs / 48 : m_rows);
        if (m_byInputs && m_team > 1)
            m_partialOutputs = {site, m_team, m_rows * m_outputs};
        if (m_byInputs)
            m_update = site.takeOverUpdate(1);
        if (m_update.step)
            m_partialWeights = {site, m_team, chunk() * m_outputs};
        if ((m_operands.weightGradient || m_operands.biasGradient) && !m_byInputs && m_team > 1) {
            m_partialWeights = {site, m_team, m_inputs * m_outputs};
            m_partialBias = {site, m_team, m_outputs};
        }
    }

    void forward() {
        m_x = denseValues(m_in.value, m_inputCopy, MemoryLayout::RowMajor);
        float* const y = floatsOf(m_out.value);
        const Epilogue epilogue{.bias = m_operands.bias, .rectify = m_rectify};
        const bool partial = m_byInputs && m_team > 1;
        runTeam(m_team, [&](int member) {
            const auto [rows, inputs] = shareOf(member);
            const Product product{.rows = rows.size(),
                                  .columns = m_outputs,
                                  .depth = inputs.size(),
                                  .a = m_x + rows.first * m_inputs + inputs.first,
                                  .aRows = {m_inputs},
                                  .b = m_operands.weight + inputs.first * m_outputs,
                                  .bStride = m_inputMajor ? m_outputs : m_inputs,
                                  .c = partial ? m_partialOutputs.of(member) : y + rows.first * m_outputs,
                                  .cRows = {m_outputs},
                                  .epilogue = partial ? Epilogue() : epilogue};
            (m_inputMajor ? m_kernels.multiply : m_kernels.multiplyTransposed)(product);
        });
        if (partial)
            m_partialOutputs.sumInto(m_kernels, y, {0, m_rows}, m_outputs, epilogue);
    }

    void backward() const {
        makeDense(m_out.gradient, MemoryLayout::RowMajor);
        makeDense(m_in.gradient, MemoryLayout::RowMajor);
        float* const forWeight = floatsOf(m_operands.weightGradient);
        float* const forBias = floatsOf(m_operands.biasGradient);
        if (m_byInputs) {
            gateAndSumBias({0, m_rows}, forBias);
            runTeam(m_team, [&](int member) { backwardByInputs(member, forWeight); });
            return;
        }
        const bool partial = m_team > 1;
        runTeam(m_team, [&](int member) {
            const auto [rows, inputs] = shareOf(member);
            gateAndSumBias(rows, partial ? m_partialBias.of(member) : forBias);
            passBack(rows, inputs);
            if (forWeight)
                weightGradient(rows, inputs, partial ? m_partialWeights.of(member) : forWeight);
        });
        if (partial && forWeight)
            m_partialWeights.sumInto(m_kernels, forWeight, {0, 1}, m_inputs * m_outputs);
        if (partial && forBias)
            m_partialBias.sumInto(m_kernels, forBias, {0, 1}, m_outputs);
    }

private:
    /// Rows of the weight whose gradient is made, used and forgotten while it is in the cache. A large batch takes
    /// more, since each chunk reads all of it.
    std::int64_t chunk() const { return m_rows < 128 ? 64 : 192; }

    /// These inputs' part of a block that is laid out as the weight is; nothing if there is no such block.
    std::span<const float> partOf(const float* block, std::int64_t offset, Range inputs) const {
        return block ? std::span(block + offset + inputs.first * m_outputs, inputs.size() * m_outputs)
                     : std::span<const float>();
    }

    std::pair<Range, Range> shareOf(int member) const {
        const Range rows{0, m_rows};
        const Range inputs{0, m_inputs};
        return m_byInputs ? std::pair(rows, inputs.part(member, m_team, 16))
                          : std::pair(rows.part(member, m_team), inputs);
    }

    void gateAndSumBias(Range rows, float* sums) const {
        float* const dy = floatsOf(m_out.gradient) + rows.first * m_outputs;
        if (m_gatesOutput)
            m_kernels.applyEpilogue(dy, dy, 1, rows.size() * m_outputs,
                                    {.gate = floatsOf(m_out.value) + rows.first * m_outputs});
        if (m_operands.biasGradient)
            sumColumns(m_kernels, dy, rows.size(), m_outputs, sums, false);
    }

    void passBack(Range rows, Range inputs, const Upcoming& upcoming = {}) const {
        if (!m_in.gradient)
            return;
        const std::int64_t corner = rows.first * m_inputs + inputs.first;
        const Product product{.rows = rows.size(),
                              .columns = inputs.size(),
                              .depth = m_outputs,
                              .a = floatsOf(m_out.gradient) + rows.first * m_outputs,
                              .aRows = {m_outputs},
                              .b = m_operands.weight + inputs.first * m_outputs,
                              .bStride = m_inputMajor ? m_outputs : m_inputs,
                              .c = floatsOf(m_in.gradient) + corner,
                              .cRows = {m_inputs},
                              .epilogue = {.gate = m_gatesInput ? m_x + corner : nullptr},
                              .upcoming = upcoming};
        (m_inputMajor ? m_kernels.multiplyTransposed : m_kernels.multiply)(product);
    }

    void weightGradient(Range rows, Range inputs, float* into, const Upcoming& upcoming = {}) const {
        struct Side {
            const float* values;
            std::int64_t count;
            std::int64_t stride;
        };
        const Side x{m_x + rows.first * m_inputs + inputs.first, inputs.size(), m_inputs};
        const Side dy{floatsOf(m_out.gradient) + rows.first * m_outputs, m_outputs, m_outputs};
        const auto [major, minor] = m_inputMajor ? std::pair(x, dy) : std::pair(dy, x);
        m_kernels.multiply({.rows = major.count,
                            .columns = minor.count,
                            .depth = rows.size(),
                            .a = major.values,
                            .aRows = {1},
                            .step = major.stride,
                            .b = minor.values,
                            .bStride = minor.stride,
                            .c = into,
                            .cRows = {minor.count},
                            .upcoming = upcoming});
    }

    void backwardByInputs(int member, float* forWeight) const {
        const auto [rows, inputs] = shareOf(member);
        for (std::int64_t first = inputs.first; first < inputs.end; first += chunk()) {
            const Range some{first, std::min(inputs.end, first + chunk())};
            passBack(rows, some, {partOf(m_operands.weight, 0, {some.end, std::min(inputs.end, some.end + chunk())})});
            if (m_update.step) {
                weightGradient(rows, some, m_partialWeights.of(member),
                               {partOf(m_update.step->first, m_update.offset, some),
                                partOf(m_update.step->second, m_update.offset, some)});
                m_kernels.update(*m_update.step, m_update.offset + first * m_outputs,
                                 {m_partialWeights.of(member), static_cast<std::size_t>(some.size() * m_outputs)});
            } else if (forWeight) {
                weightGradient(rows, some, forWeight + first * m_outputs);
            }
        }
    }

    Operands m_operands;
    const Kernels& m_kernels;
    std::int64_t m_rows;
    std::int64_t m_inputs;
    std::int64_t m_outputs;
    bool m_inputMajor;
    bool m_byInputs;
    bool m_rectify;
    bool m_gatesOutput;
    bool m_gatesInput;
    Signal m_in;
    Signal m_out;
    at::Tensor* m_inputCopy;
    const float* m_x = nullptr;
    int m_team = 1;
    StepSite::OwnUpdate m_update;
    Scratchpad m_partialOutputs;
    Scratchpad m_partialWeights;
    Scratchpad m_partialBias;
};

} // namespace

void addFusedLinear(StepSite& site) {
    site.addBoth(std::make_shared<FusedLinear>(site, Fused(site.operation())));
}

} // namespace cairn
