#include "core/engine/training/score_accumulator.h"

#include <ATen/ops/_log_softmax.h>
#include <ATen/ops/_softmax.h>
#include <ATen/ops/binary_cross_entropy.h>
#include <ATen/ops/binary_cross_entropy_backward.h>
#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <ATen/ops/div.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/huber_loss.h>
#include <ATen/ops/neg.h>
#include <ATen/ops/sigmoid.h>
#include <ATen/ops/sub.h>

#include <algorithm>
#include <numeric>

namespace cairn {
namespace {

using at::Tensor;
using Kind = Loss::Kind;

// Softmax can round a probability to 0, whose logarithm would end the run.
constexpr double leastProbability = 1e-30;

/// One loss for each output; a row's loss is the sum of its own.
Tensor lossTerms(const Loss& loss, const Tensor& outputs, const Tensor& targets) {
    switch (loss.kind) {
    case Kind::SquaredError:
        return outputs.sub(targets).square_();
    case Kind::AbsoluteError:
        return outputs.sub(targets).abs_();
    case Kind::Huber:
        return at::huber_loss(outputs, targets, at::Reduction::None, loss.delta);
    case Kind::CrossEntropy:
        return at::_log_softmax(outputs, 1, false).mul_(targets).neg_();
    case Kind::NegativeLogLikelihood:
        return outputs.mul(targets).neg_();
    case Kind::LogOfProbability:
        return outputs.clamp_min(leastProbability).log_().mul_(targets).neg_();
    case Kind::BinaryCrossEntropy:
        // ATen throws on NaN here. It should reach the score instead, where it is reported as divergence.
        return at::binary_cross_entropy(outputs.nan_to_num(), targets, {}, at::Reduction::None).add_(outputs.mul(0));
    case Kind::BinaryCrossEntropyWithLogits:
        return at::binary_cross_entropy_with_logits(
            outputs, targets, {}, loss.weights.empty() ? Tensor() : targets.new_full({1}, loss.weights[1]),
            at::Reduction::None);
    }
    return {};
}

/// Writes the gradient of the summed loss, but for a constant factor, which it returns.
double lossGradient(const Loss& loss, const Tensor& outputs, const Tensor& targets, Tensor& gradient) {
    switch (loss.kind) {
    case Kind::SquaredError:
        at::sub_out(gradient, outputs, targets);
        return 2;
    case Kind::AbsoluteError:
        at::sub_out(gradient, outputs, targets).sign_();
        break;
    case Kind::Huber:
        at::sub_out(gradient, outputs, targets).clamp_(-loss.delta, loss.delta);
        break;
    case Kind::CrossEntropy:
        at::_softmax_out(gradient, outputs, 1, false);
        if (!loss.weights.empty())
            gradient.mul_(targets.sum(1, true));
        gradient.sub_(targets);
        break;
    case Kind::NegativeLogLikelihood:
        at::neg_out(gradient, targets);
        break;
    case Kind::LogOfProbability:
        at::div_out(gradient, targets, outputs.clamp_min(leastProbability));
        return -1;
    case Kind::BinaryCrossEntropy:
        at::binary_cross_entropy_backward_out(gradient, targets.new_ones(targets.sizes()), outputs, targets, {},
                                              at::Reduction::None);
        break;
    case Kind::BinaryCrossEntropyWithLogits:
        at::sigmoid_out(gradient, outputs).sub_(targets);
        if (!loss.weights.empty())
            gradient.addcmul_(gradient.clone(), targets, loss.weights[1] - 1);
        break;
    }
    return 1;
}

std::int64_t pageRowsFor(std::int64_t rows, std::int64_t width, std::int64_t batchRows) {
    constexpr std::int64_t pageValues = 1 << 20;
    // ATen rounds the tail of a tensor in another way, so one output for each row is never cut into pages.
    return width == 1 || rows * width <= pageValues
               ? rows
               : std::min(rows, std::max<std::int64_t>(1, pageValues / width / batchRows) * batchRows);
}

} // namespace

struct ScoreAccumulator::Tensors {
    Tensor outputs;
    /// Of the outputs' shape: for classes, the probabilities to aim at, times any weights.
    Tensor targets;
    /// Kept, because multiplying by a plain number would wrap it in a new tensor at every step.
    Tensor factor;
    /// On the processor, the very same tensors as the first two.
    Tensor deviceOutputs;
    Tensor deviceTargets;
    /// A batch, where it had to be rearranged.
    Tensor cells;
};

ScoreAccumulator::ScoreAccumulator(Loss loss, const Feed& feed, std::int64_t rows, std::int64_t width,
                                   const Tensor& beside, std::int64_t batchRows)
    : m_loss(std::move(loss)),
      m_feed(feed),
      m_cells(elementCount(feed.samples().target.value().rowShape)),
      m_width(width),
      m_pageRows(pageRowsFor(rows, m_cells * width, batchRows)),
      m_labels(m_pageRows * m_cells),
      m_losses(rows),
      m_weights(m_loss.weights.empty() || m_loss.isBinary() ? 0 : rows),
      m_tensors(std::make_unique<Tensors>(
          Tensors{at::empty({m_pageRows * m_cells, width}), at::empty({m_pageRows * m_cells, width}), at::empty({})})) {
    m_tensors->deviceOutputs = m_tensors->outputs.to(beside.device());
}

ScoreAccumulator::~ScoreAccumulator() = default;

std::int64_t ScoreAccumulator::pageEnd() const {
    return std::min(m_pageStart + m_pageRows, std::ssize(m_losses));
}

Tensor ScoreAccumulator::byCell(const Tensor& outputs) const {
    return m_loss.classes > 0 ? outputs.movedim(1, -1) : outputs;
}

const Tensor& ScoreAccumulator::cellsOf(const Tensor& outputs) const {
    if (outputs.dim() == 2 && m_cells == 1 && outputs.is_contiguous())
        return outputs; // NOLINT(bugprone-return-const-ref-from-parameter): this spares each step a copy of the handle.
    return m_tensors->cells = byCell(outputs).reshape({-1, m_width}).contiguous();
}

void ScoreAccumulator::turnTo(std::int64_t firstRow) {
    m_pageStart = firstRow;
    const std::int64_t rows = pageEnd() - firstRow;
    const auto labels = std::span(m_labels).first(rows * m_cells);
    m_feed.copyTargets(firstRow, rows, labels.data());
    auto* cell = m_tensors->targets.mutable_data_ptr<float>();
    const double share = m_loss.smoothing / static_cast<double>(m_width);
    if (m_width == 1)
        std::ranges::copy(labels, cell);
    for (std::size_t i = 0; m_width > 1 && i < labels.size(); ++i, cell += m_width) {
        std::fill_n(cell, m_width, static_cast<float>(share));
        cell[static_cast<std::int64_t>(labels[i])] = static_cast<float>(1 - m_loss.smoothing + share);
        for (std::size_t label = 0; label < m_loss.weights.size(); ++label)
            cell[label] *= static_cast<float>(m_loss.weights[label]);
    }
    for (std::int64_t row = 0; row < rows && !m_weights.empty(); ++row) {
        double& sum = m_weights[firstRow + row] = 0;
        for (const float label : labels.subspan(row * m_cells, m_cells))
            sum += m_loss.weights[static_cast<std::size_t>(label)];
    }
    m_tensors->deviceTargets = m_tensors->targets.to(m_tensors->deviceOutputs.device());
}

void ScoreAccumulator::record(std::int64_t firstRow, const Tensor& outputs) {
    const std::int64_t end = firstRow + outputs.size(0);
    const Tensor& cells = cellsOf(outputs);
    for (std::int64_t row = firstRow; row < end; row = pageEnd()) {
        if (row < m_pageStart || row >= pageEnd())
            turnTo(row);
        const std::int64_t from = (row - firstRow) * m_cells;
        const std::int64_t to = (row - m_pageStart) * m_cells;
        const std::int64_t count = (std::min(end, pageEnd()) - row) * m_cells;
        if (cells.is_cpu())
            std::copy_n(cells.const_data_ptr<float>() + from * m_width, count * m_width,
                        m_tensors->outputs.mutable_data_ptr<float>() + to * m_width);
        else
            m_tensors->deviceOutputs.narrow(0, to, count).copy_(cells.narrow(0, from, count));
        if (end >= pageEnd())
            scorePage();
    }
}

void ScoreAccumulator::scorePage() {
    if (!m_tensors->deviceOutputs.is_cpu())
        m_tensors->outputs.copy_(m_tensors->deviceOutputs);
    const std::int64_t rows = pageEnd() - m_pageStart;
    const auto labels = std::span(m_labels).first(rows * m_cells);
    const auto filled = [&](const Tensor& page) {
        return rows == m_pageRows ? page : page.narrow(0, 0, rows * m_cells);
    };
    const Tensor terms = lossTerms(m_loss, filled(m_tensors->outputs), filled(m_tensors->targets));
    const Tensor losses = m_cells * m_width == 1 ? terms : terms.view({rows, -1}).sum(1);
    std::copy_n(losses.const_data_ptr<float>(), rows, m_losses.begin() + m_pageStart);
    if (m_pageStart == 0)
        std::tie(m_right, m_absoluteError) = std::pair(0, 0.0);
    const float* outputs = m_tensors->outputs.const_data_ptr<float>();
    if (m_loss.classes == 0) {
        m_absoluteError +=
            std::transform_reduce(outputs, outputs + labels.size(), labels.begin(), 0.0, std::plus(),
                                  [](double output, double target) { return std::abs(output - target); });
        return;
    }
    for (const float label : labels)
        m_right += m_loss.predictedClass(std::span(std::exchange(outputs, outputs + m_width), m_width)) ==
                   static_cast<std::int64_t>(label);
}

double ScoreAccumulator::divisorOf(std::int64_t firstRow, std::int64_t rows) const {
    return m_weights.empty() ? static_cast<double>(rows * m_cells)
                             : std::accumulate(&m_weights[firstRow], &m_weights[firstRow] + rows, 0.0);
}

void ScoreAccumulator::gradient(std::int64_t firstRow, const Tensor& outputs, Tensor& gradient) const {
    const Tensor& cells = cellsOf(outputs);
    const Tensor targets =
        m_tensors->deviceTargets.as_strided(cells.sizes(), {m_width, 1}, (firstRow - m_pageStart) * m_cells * m_width);
    Tensor rearranged = &cells == &outputs ? Tensor() : cells.new_empty(cells.sizes());
    Tensor& ofCells = rearranged.defined() ? rearranged : gradient;
    const double factor = lossGradient(m_loss, cells, targets, ofCells) / divisorOf(firstRow, outputs.size(0));
    *m_tensors->factor.mutable_data_ptr<float>() = static_cast<float>(factor);
    ofCells.mul_(m_tensors->factor);
    if (rearranged.defined())
        byCell(gradient).copy_(ofCells.view(byCell(gradient).sizes()));
}

std::vector<float> ScoreAccumulator::rowLosses(std::int64_t batchRows) const {
    std::vector<float> losses = m_losses;
    const std::int64_t rows = std::ssize(losses);
    for (std::int64_t first = 0, size = 0; first < rows && (m_cells > 1 || !m_weights.empty()); first += size) {
        size = std::min(batchRows > 0 ? batchRows : rows, rows - first);
        const auto factor = static_cast<float>(static_cast<double>(size) / divisorOf(first, size));
        for (float& loss : std::span(losses).subspan(first, size))
            loss *= factor;
    }
    return losses;
}

Score ScoreAccumulator::score(std::int64_t batchRows) const {
    const std::vector<float> losses = rowLosses(batchRows);
    const auto rows = static_cast<double>(losses.size());
    return {.loss = std::accumulate(losses.begin(), losses.end(), 0.0) / rows,
            .accuracy = m_loss.classes > 0 ? static_cast<double>(m_right) / (rows * static_cast<double>(m_cells))
                                           : notMeasured};
}

double ScoreAccumulator::meanAbsoluteError() const {
    return m_absoluteError / static_cast<double>(std::ssize(m_losses) * m_cells);
}

} // namespace cairn
