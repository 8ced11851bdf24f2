#include "core/train/score_sheet.h"

#include "core/train/auc.h"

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

} // namespace

struct ScoreSheet::Tensors {
    Tensor outputs;
    /// Of the outputs' shape: for classes, the probabilities to aim at, times any weights.
    Tensor targets;
    /// Kept, because multiplying by a plain number would wrap it in a new tensor at every step.
    Tensor factor;
    /// On the processor, the very same tensors as the first two.
    Tensor deviceOutputs;
    Tensor deviceTargets;

    const Tensor& fetchOutputs() const { return deviceOutputs.is_cpu() ? outputs : outputs.copy_(deviceOutputs); }
};

ScoreSheet::ScoreSheet(Loss loss, std::int64_t rows, std::int64_t width, const Tensor& beside)
    : m_loss(std::move(loss)),
      m_width(width),
      m_labels(rows),
      m_tensors(std::make_unique<Tensors>(Tensors{at::empty({rows, width}), at::empty({rows, width}), at::empty({})})) {
    m_tensors->deviceOutputs = m_tensors->outputs.to(beside.device());
}

ScoreSheet::~ScoreSheet() = default;

void ScoreSheet::setTargets(const Samples& samples, std::span<const std::int64_t> order) {
    for (std::size_t i = 0; i < m_labels.size(); ++i)
        m_labels[i] = samples.targets[order[i]];
    auto* row = m_tensors->targets.mutable_data_ptr<float>();
    const double share = m_loss.smoothing / static_cast<double>(m_width);
    if (m_width == 1)
        std::ranges::copy(m_labels, row);
    for (std::size_t i = 0; m_width > 1 && i < m_labels.size(); ++i, row += m_width) {
        std::fill_n(row, m_width, static_cast<float>(share));
        row[static_cast<std::int64_t>(m_labels[i])] = static_cast<float>(1 - m_loss.smoothing + share);
        for (std::size_t label = 0; label < m_loss.weights.size(); ++label)
            row[label] *= static_cast<float>(m_loss.weights[label]);
    }
    m_tensors->deviceTargets = m_tensors->targets.to(m_tensors->deviceOutputs.device());
}

void ScoreSheet::record(std::int64_t firstRow, const Tensor& outputs) {
    if (outputs.is_cpu())
        std::copy_n(outputs.contiguous().const_data_ptr<float>(), outputs.numel(),
                    m_tensors->outputs.mutable_data_ptr<float>() + firstRow * m_width);
    else
        m_tensors->deviceOutputs.narrow(0, firstRow, outputs.size(0)).copy_(outputs);
}

double ScoreSheet::divisorOf(std::int64_t firstRow, std::int64_t rows) const {
    if (m_loss.weights.empty() || m_loss.isBinary())
        return static_cast<double>(rows);
    double sum = 0;
    for (const float label : std::span(m_labels).subspan(firstRow, rows))
        sum += m_loss.weights[static_cast<std::size_t>(label)];
    return sum;
}

void ScoreSheet::gradient(std::int64_t firstRow, const Tensor& outputs, Tensor& gradient) const {
    const Tensor targets = m_tensors->deviceTargets.as_strided(outputs.sizes(), {m_width, 1}, firstRow * m_width);
    const double factor = lossGradient(m_loss, outputs, targets, gradient) / divisorOf(firstRow, outputs.size(0));
    *m_tensors->factor.mutable_data_ptr<float>() = static_cast<float>(factor);
    gradient.mul_(m_tensors->factor);
}

std::span<const float> ScoreSheet::outputs() const {
    return {m_tensors->fetchOutputs().const_data_ptr<float>(), static_cast<std::size_t>(m_tensors->outputs.numel())};
}

std::vector<float> ScoreSheet::rowLosses(std::int64_t batchRows) const {
    const Tensor terms = lossTerms(m_loss, m_tensors->fetchOutputs(), m_tensors->targets);
    const Tensor losses = m_width == 1 ? terms : terms.sum(1);
    const std::int64_t rows = losses.numel();
    for (std::int64_t first = 0, size = 0; first < rows && !m_loss.weights.empty(); first += size) {
        size = std::min(batchRows > 0 ? batchRows : rows, rows - first);
        losses.narrow(0, first, size).mul_(static_cast<double>(size) / divisorOf(first, size));
    }
    return {losses.const_data_ptr<float>(), losses.const_data_ptr<float>() + losses.numel()};
}

Score ScoreSheet::score(std::int64_t batchRows) const {
    const std::vector<float> losses = rowLosses(batchRows);
    const auto rows = static_cast<double>(losses.size());
    Score score{.loss = std::accumulate(losses.begin(), losses.end(), 0.0) / rows};
    if (m_loss.classes > 0) {
        const std::span<const float> all = outputs();
        double right = 0;
        for (std::size_t row = 0; row < m_labels.size(); ++row)
            right +=
                m_loss.predictedClass(all.subspan(row * m_width, m_width)) == static_cast<std::int64_t>(m_labels[row]);
        score.accuracy = right / rows;
    }
    return score;
}

Score ScoreSheet::validationScore(Monitor monitor) const {
    Score result = score();
    const std::span<const float> all = outputs();
    if (m_loss.classes == 0)
        result.mae = std::transform_reduce(all.begin(), all.end(), m_labels.begin(), 0.0, std::plus(),
                                           [](double output, double target) { return std::abs(output - target); }) /
                     static_cast<double>(all.size());
    else if (monitor == Monitor::Auc)
        result.auc = areaUnderRoc(m_loss.probabilities(all), m_labels, m_loss.classes);
    return result;
}

} // namespace cairn
