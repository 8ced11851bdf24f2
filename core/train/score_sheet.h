#pragma once

#include "core/base/samples.h"
#include "core/train/metrics.h"
#include "core/train/objective.h"

namespace at {
class Tensor;
}

namespace cairn {

/// The outputs of one pass over some rows, beside their targets. A step needs only the loss's gradient, so the
/// losses themselves are computed once, for the whole pass.
class ScoreSheet {
public:
    /// Steps work on the device of `beside`, and scores are made on the processor.
    ScoreSheet(Loss loss, std::int64_t rows, std::int64_t width, const at::Tensor& beside);
    ~ScoreSheet();

    /// Takes the targets of these rows of `samples`, in this order.
    void setTargets(const Samples& samples, std::span<const std::int64_t> order);
    void record(std::int64_t firstRow, const at::Tensor& outputs);
    /// The gradient of a batch's mean loss with respect to its outputs.
    void gradient(std::int64_t firstRow, const at::Tensor& outputs, at::Tensor& gradient) const;

    std::span<const float> outputs() const;
    /// Their mean is the loss. With class weights, that depends on the batches: `batchRows` is 0 for one of all rows.
    std::vector<float> rowLosses(std::int64_t batchRows = 0) const;
    Score score(std::int64_t batchRows = 0) const;
    /// With the mean absolute error, or the AUC if that is the monitor.
    Score validationScore(Monitor monitor) const;

private:
    struct Tensors;

    /// What PyTorch divides the summed loss of these rows by.
    double divisorOf(std::int64_t firstRow, std::int64_t rows) const;

    Loss m_loss;
    std::int64_t m_width;
    std::vector<float> m_labels;
    std::unique_ptr<Tensors> m_tensors;
};

} // namespace cairn
