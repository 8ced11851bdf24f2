#include "core/engine/training/linear_model.h"

#include "core/base/lists.h"
#include "core/engine/compute_scope.h"
#include "core/engine/training/batch.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/linalg_solve.h>
#include <ATen/ops/softplus.h>

#include <algorithm>
#include <deque>

namespace cairn {
namespace {

using at::Tensor;

Tensor inputsOf(const Samples& samples, std::span<const std::int64_t> rows) {
    Tensor inputs = at::empty({std::ssize(rows), elementCount(samples.input().rowShape)});
    gatherRows(samples.input(), rows, inputs.mutable_data_ptr<float>());
    return inputs;
}

/// The weights, above a last row of biases. The inputs have a mean of 0.
Tensor fitRidge(const Tensor& givenInputs, const Tensor& givenTargets) {
    const Tensor inputs = givenInputs.to(at::kDouble);
    const Tensor bias = givenTargets.to(at::kDouble).mean(0, true);
    const Tensor targets = givenTargets.sub(bias);
    // With more inputs than rows, the same weights come from a smaller system.
    const bool isWide = inputs.size(1) > inputs.size(0);
    const Tensor products = isWide ? inputs.mm(inputs.t()) : inputs.t().mm(inputs);
    products.diagonal().add_(1);
    const Tensor weights = isWide ? inputs.t().mm(at::linalg_solve(products, targets))
                                  : at::linalg_solve(products, inputs.t().mm(targets));
    return at::cat({weights, bias}).to(at::kFloat);
}

Tensor outputsOf(const Tensor& inputs, const Tensor& parameters) {
    return parameters[-1].addmm(inputs, parameters.slice(0, 0, -1));
}

double dot(const Tensor& first, const Tensor& second) {
    return first.view(-1).dot(second.view(-1)).item<double>();
}

struct Position {
    Tensor parameters;
    double loss = 0;
    Tensor gradient;
};

/// Limited-memory BFGS, with a backtracking search along each direction.
Tensor minimise(Position here, const std::function<Position(Tensor)>& visit, const Progress& progress) {
    constexpr int mostSteps = 100;
    constexpr std::size_t memory = 10;
    struct Move {
        Tensor step;
        Tensor change;
        double curvature;
    };
    std::deque<Move> moves;
    for (int steps = 0; steps < mostSteps && here.gradient.abs().max().item<double>() > 2e-5; ++steps) {
        progress.update(steps, mostSteps);
        const Tensor direction = here.gradient.neg();
        std::vector<double> shares(moves.size());
        for (std::size_t i = moves.size(); i-- > 0;)
            direction.sub_(moves[i].change, shares[i] = dot(moves[i].step, direction) / moves[i].curvature);
        if (!moves.empty())
            direction.mul_(moves.back().curvature / dot(moves.back().change, moves.back().change));
        for (std::size_t i = 0; i < moves.size(); ++i)
            direction.add_(moves[i].step, shares[i] - dot(moves[i].change, direction) / moves[i].curvature);
        const double slope = dot(direction, here.gradient);
        double length = 1;
        Position next = visit(here.parameters.add(direction));
        while (!(next.loss < here.loss + 1e-4 * length * slope) && (length /= 4) > 1e-5)
            next = visit(here.parameters.add(direction, length));
        if (!(next.loss < here.loss))
            break;
        Move move{next.parameters.sub(here.parameters), next.gradient.sub(here.gradient), 0};
        move.curvature = dot(move.step, move.change);
        if (move.curvature > 0)
            moves.push_back(std::move(move));
        if (moves.size() > memory)
            moves.pop_front();
        here = std::move(next);
    }
    return here.parameters;
}

Tensor fitLogistic(const Tensor& inputs, const Tensor& labels, std::int64_t classes, const Progress& progress) {
    const auto rows = static_cast<double>(inputs.size(0));
    const Tensor targets =
        classes == 2 ? labels : labels.new_zeros({inputs.size(0), classes}).scatter_(1, labels.to(at::kLong), 1);
    const auto visit = [&](Tensor parameters) -> Position {
        const Tensor weights = parameters.slice(0, 0, -1);
        const Tensor outputs = outputsOf(inputs, parameters);
        const Tensor logs = classes == 2 ? Tensor() : outputs.log_softmax(1);
        const Tensor losses =
            classes == 2 ? at::softplus(outputs).addcmul_(outputs, targets, -1) : logs.mul(targets).neg_();
        const Tensor errors = (classes == 2 ? outputs.sigmoid() : logs.exp()).sub_(targets);
        return {std::move(parameters), (losses.sum(at::kDouble).item<double>() + dot(weights, weights) / 2) / rows,
                at::cat({weights.addmm(inputs.t(), errors), errors.sum(0, true)}).div_(rows)};
    };
    return minimise(visit(inputs.new_zeros({inputs.size(1) + 1, targets.size(1)})), visit, progress);
}

} // namespace

RowValues fitAndPredictLinearly(const Samples& fit, std::span<const std::int64_t> rows, const Samples& scored,
                                std::int64_t classes, const Progress& progress) {
    const ComputeScope scope(1);
    const Tensor inputs = inputsOf(fit, rows);
    const Tensor targets = at::empty({std::ssize(rows), 1});
    std::ranges::transform(rows, targets.mutable_data_ptr<float>(),
                           [&](std::int64_t row) { return fit.targets()[row]; });
    // One penalty suits all the inputs only if they are of one size. Those from 0 to 1, as categories are, stay so.
    const Tensor isSmall = inputs.amin(0).ge(0).logical_and(inputs.amax(0).le(1));
    const Tensor mean = inputs.mean(0);
    inputs.sub_(mean);
    Tensor deviation = inputs.square().mean(0).sqrt_();
    deviation.masked_fill_(isSmall.logical_or(deviation.eq(0)), 1);
    inputs.div_(deviation);
    const Tensor parameters = classes > 0 ? fitLogistic(inputs, targets, classes, progress) : fitRidge(inputs, targets);

    const auto produce = [=](const RowValues::Take& take) {
        const ComputeScope again(1);
        const std::vector<std::int64_t> all = rowsInOrder(scored.rows);
        const std::size_t chunk = 1 + 1'000'000 / std::ranges::max(parameters.sizes());
        for (std::size_t first = 0; first < all.size(); first += chunk) {
            const Tensor some = inputsOf(scored, std::span(all).subspan(first, std::min(chunk, all.size() - first)));
            const Tensor outputs = outputsOf(some.sub_(mean).div_(deviation), parameters);
            take(std::span(outputs.const_data_ptr<float>(), outputs.numel()));
        }
    };
    return {parameters.size(1), produce};
}

} // namespace cairn
