#pragma once

#include "core/base/samples.h"
#include "core/train/metrics.h"
#include "core/train/objective.h"

namespace at {
class Tensor;
}

namespace cairn {

/// The scores of one pass over some rows. A step needs only the loss's gradient, so outputs and targets are kept a
/// page at a time, and scored when the page is full. Unless there are many classes, one page holds the whole pass.
class ScoreAccumulator {
public:
    /// Steps work on the device of `beside`, and scores are made on the processor. A page has whole batches.
    ScoreAccumulator(Loss loss, std::int64_t rows, std::int64_t width, const at::Tensor& beside,
                     std::int64_t batchRows = 1);
    ~ScoreAccumulator();

    /// Takes the targets of these rows of `samples`, in this order.
    void setTargets(const Samples& samples, std::span<const std::int64_t> order);
    /// A pass records its rows in turn, from the first.
    void record(std::int64_t firstRow, const at::Tensor& outputs);
    /// The gradient of a batch's mean loss with respect to its outputs, which were the last to be recorded.
    void gradient(std::int64_t firstRow, const at::Tensor& outputs, at::Tensor& gradient) const;

    /// Their mean is the loss. With class weights, that depends on the batches: `batchRows` is 0 for one of all rows.
    std::vector<float> rowLosses(std::int64_t batchRows = 0) const;
    Score score(std::int64_t batchRows = 0) const;
    /// For a regression.
    double meanAbsoluteError() const;

private:
    struct Tensors;

    std::int64_t pageEnd() const;
    void turnTo(std::int64_t firstRow);
    void scorePage();
    /// What PyTorch divides the summed loss of these rows by.
    double divisorOf(std::int64_t firstRow, std::int64_t rows) const;

    Loss m_loss;
    std::int64_t m_width;
    std::int64_t m_pageRows;
    std::int64_t m_pageStart = 0;
    std::vector<float> m_labels;
    std::vector<float> m_losses;
    std::int64_t m_right = 0;
    std::unique_ptr<Tensors> m_tensors;
};

} // namespace cairn
