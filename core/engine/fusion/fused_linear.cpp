#include "core/engine/fusion/fusion.h"
#include "core/engine/fusion/operands.h"

namespace cairn {
namespace {

using Upcoming = decltype(Product::upcoming);

/// Linear and an optional ReLU. A team divides whichever is larger, the batch or the weight, so that each member
/// meets the same memory in every pass.
class FusedLinear {
public:
    FusedLinear(const Layer& layer, bool rectify, Plan& plan, Signal in)
        : m_operands(layer, plan),
          m_kernels(m_operands.kernels),
          m_rows(plan.rows()),
          m_inputs(layer.input()[0]),
          m_outputs(layer.output()[0]),
          m_inputMajor(!fusedStrides(layer).empty()),
          m_byInputs(m_inputMajor && m_inputs > m_rows),
          m_rectify(rectify),
          m_gatesOutput(rectify),
          m_gatesInput(in.gradient && in.ownGate && std::exchange(*in.ownGate, false)),
          m_in(in),
          m_out(plan.bufferedSignal(layer.output(), in.gradient || m_operands.learn())) {
        // Reading and updating a weight costs about as much as this many more rows.
        constexpr std::int64_t rowsPerUpdate = 8;
        m_team = teamFor(layer.multiplications() * static_cast<double>(m_rows + rowsPerUpdate),
                         m_byInputs ? m_inputs / 48 : m_rows);
        if (m_byInputs && m_team > 1)
            m_partialOutputs = {plan, m_team, m_rows * m_outputs};
        if (m_operands.weightGradient && m_byInputs)
            m_update = plan.takeOverUpdate(layer.key("weight"));
        if (m_update.step)
            m_partialWeights = {plan, m_team, chunk() * m_outputs};
        if (m_operands.learn() && !m_byInputs && m_team > 1) {
            m_partialWeights = {plan, m_team, m_inputs * m_outputs};
            m_partialBias = {plan, m_team, m_outputs};
        }
        m_out.disposable = !rectify;
        m_out.ownGate = rectify ? &m_gatesOutput : nullptr;
    }

    Signal output() const { return m_out; }

    void forward() const {
        makeDense(m_in.value);
        const float* const x = floatsOf(m_in.value);
        float* const y = floatsOf(m_out.value);
        const Epilogue epilogue{.bias = m_operands.bias, .rectify = m_rectify};
        const bool partial = m_byInputs && m_team > 1;
        runTeam(m_team, [&](int member) {
            const auto [rows, inputs] = shareOf(member);
            const Product product{.rows = rows.size(),
                                  .columns = m_outputs,
                                  .depth = inputs.size(),
                                  .a = x + rows.first * m_inputs + inputs.first,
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
        makeDense(m_out.gradient);
        if (m_byInputs) {
            gateAndSumBias({0, m_rows}, m_operands.biasGradient);
            runTeam(m_team, [&](int member) { backwardByInputs(member); });
            return;
        }
        const bool partial = m_team > 1;
        runTeam(m_team, [&](int member) {
            const auto [rows, inputs] = shareOf(member);
            gateAndSumBias(rows, partial ? m_partialBias.of(member) : m_operands.biasGradient);
            passBack(rows, inputs);
            if (m_operands.weightGradient)
                weightGradient(rows, inputs, partial ? m_partialWeights.of(member) : m_operands.weightGradient);
        });
        if (partial && m_operands.weightGradient)
            m_partialWeights.sumInto(m_kernels, m_operands.weightGradient, {0, 1}, m_inputs * m_outputs);
        if (partial && m_operands.biasGradient)
            m_partialBias.sumInto(m_kernels, m_operands.biasGradient, {0, 1}, m_outputs);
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
                              .epilogue = {.gate = m_gatesInput ? floatsOf(m_in.value) + corner : nullptr},
                              .upcoming = upcoming};
        (m_inputMajor ? m_kernels.multiplyTransposed : m_kernels.multiply)(product);
    }

    void weightGradient(Range rows, Range inputs, float* into, const Upcoming& upcoming = {}) const {
        struct Side {
            const float* values;
            std::int64_t count;
            std::int64_t stride;
        };
        const Side x{floatsOf(m_in.value) + rows.first * m_inputs + inputs.first, inputs.size(), m_inputs};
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

    void backwardByInputs(int member) const {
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
            } else if (m_operands.weightGradient) {
                weightGradient(rows, some, m_operands.weightGradient + first * m_outputs);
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
    int m_team = 1;
    Plan::OwnUpdate m_update;
    Scratchpad m_partialOutputs;
    Scratchpad m_partialWeights;
    Scratchpad m_partialBias;
};

} // namespace

Signal planFusedLinear(const Layer& linear, bool rectify, Plan& plan, Signal in) {
    return addSteps(plan, std::make_shared<FusedLinear>(linear, rectify, plan, in));
}

} // namespace cairn
