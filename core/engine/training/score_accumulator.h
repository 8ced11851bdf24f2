#pragma once

#include "core/engine/training/feed.h"
#include "core/train/metrics.h"
#include "core/train/objective.h"

namespace cairn {

/// The scores of one pass over some rows. A step needs only the loss's gradient, so outputs and targets are kept a
/// page at a time, and scored when the page is full. Unless they are many, one page holds the whole pass.
/// Each number of a row's target is a cell, which has one output, or one for each class.
class ScoreAccumulator {
public:
    /// For the first `rows` of the feed's order; the feed must outlive it. `width` counts the outputs of a cell.
    /// Steps work on the device of `beside`, and scores are made on the processor. A page has whole batches.
    ScoreAccumulator(Loss loss, const Feed& feed, std::int64_t rows, std::int64_t width, const at::Tensor& beside,
                     std::int64_t batchRows = 1);
    ~ScoreAccumulator();

    /// Must follow each change of the feed's order.
    void restart() { turnTo(0); }
    /// A pass records its rows in turn, from the first. As in PyTorch, classes are the outputs' second dimension.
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
    /// A view with the outputs of each cell last.
    at::Tensor byCell(const at::Tensor& outputs) const;
    /// The same as a dense matrix, with a line for each cell. It lasts until the next call.
    const at::Tensor& cellsOf(const at::Tensor& outputs) const;
    /// What PyTorch divides the summed loss of these rows by.
    double divisorOf(std::int64_t firstRow, std::int64_t rows) const;

    Loss m_loss;
    const Feed& m_feed;
    std::int64_t m_cells;
    std::int64_t m_width;
    std::int64_t m_pageRows;
    std::int64_t m_pageStart = 0;
    /// For each cell of the page.
    std::vector<float> m_labels;
    /// For each row, summed over its cells. The weights are those of the classes, if they divide the loss.
    std::vector<float> m_losses;
    std::vector<double> m_weights;
    std::int64_t m_right = 0;
    double m_absoluteError = 0;
    std::unique_ptr<Tensors> m_tensors;
};

} // namespace cairn
