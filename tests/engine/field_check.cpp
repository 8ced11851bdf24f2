#include "core/base/lists.h"
#include "core/train/inference.h"
#include "core/train/trainer.h"
#include "tests/engine/comparison.h"
#include "tests/engine/engine.h"
#include "tests/engine/sketch.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/mse_loss.h>
#include <ATen/ops/tensor.h>

#include <iostream>

namespace cairn::test {
namespace {

using at::Tensor;

/// Enough that the images' targets take several pages.
constexpr std::int64_t manyRows = 5000;
constexpr std::int64_t fitRows = 20;

Field fieldOf(const std::string& name, const Tensor& rows) {
    const auto* const first = static_cast<const std::byte*>(rows.const_data_ptr());
    return {name, rows.sizes().slice(1).vec(), Bytes::own(std::vector(first, first + rows.nbytes())),
            rows.scalar_type() == at::kLong ? DType::Int64 : DType::Float32};
}

Tensors tensorsOf(const Network& network, const StateDict& state) {
    Tensors tensors;
    for (const Entry& entry : network.entries()) {
        std::vector<float> values = findArray(state, entry.key)->floats();
        tensors[entry.key] = entry.sameAs.empty()
                                 ? at::from_blob(values.data(), entry.shape).to(at::kDouble).requires_grad_()
                                 : tensors.at(entry.sameAs);
    }
    return tensors;
}

struct Case {
    std::string name;
    Drawing draw;
    std::string loss;
    std::int64_t classes;
    /// In another order than the network takes them.
    std::vector<Field> fields;
    Field target;
    std::vector<Tensor> inputs;
    Tensor targets;
    std::function<Tensor(const Tensor& outputs, const Tensor& targets)> lossOf;
};

/// Of one step of SGD on the first rows, and of the score on all of them afterwards.
double errorOf(const Case& checked) {
    const Network network = networkOf(checked.draw);
    Sketch plain({});
    checked.draw(plain);
    const auto trainer = makeTrainer({makeObjective(network, checked.loss, checked.classes, checked.target.rowShape),
                                      {.optimizer = "SGD(lr=0.5)", .batchSize = std::nullopt},
                                      1,
                                      {fitRows, checked.fields, checked.target},
                                      {manyRows, checked.fields, checked.target}});
    const Tensors before = tensorsOf(network, trainer->state().model);
    const EpochMetrics metrics = trainer->runEpoch({});
    const Tensors after = tensorsOf(network, trainer->state().model);

    const auto head = [](const Tensor& rows) { return rows.narrow(0, 0, fitRows); };
    const Tensor loss =
        checked.lossOf(plain.withAutograd(before, mapped(checked.inputs, head))[0], head(checked.targets));
    loss.backward();
    const Tensor outputs = plain.withAutograd(after, checked.inputs)[0];
    const Tensor second = checked.classes > 0 ? outputs.argmax(1).eq(checked.targets).to(at::kDouble)
                                              : outputs.sub(checked.targets).abs();
    const Score& score = metrics.validation;
    double worst =
        relativeError(at::tensor({metrics.fit.loss, score.loss, checked.classes > 0 ? score.accuracy : score.mae}),
                      at::tensor({loss.item<double>(), checked.lossOf(outputs, checked.targets).item<double>(),
                                  second.mean().item<double>()}));
    for (const auto& [key, tensor] : before)
        worst = std::max(worst, relativeError(after.at(key), tensor.sub(tensor.grad(), 0.5)));
    const std::size_t listed = trainer->state().optimizer.at("param_groups").items()[0].at("params").items().size();
    return std::cmp_equal(listed, std::ranges::count(network.entries(), "", &Entry::sameAs)) ? worst : HUGE_VAL;
}

/// Its square layers are wide enough that the fused kernels would update them in the backward pass, were they not
/// shared.
void drawTwoInputs(Sketch& sketch) {
    const int numbers = sketch.input("numbers", {40});
    const int tokens = sketch.input("tokens", {3}, DType::Int64);
    const int words =
        sketch.layer("flat", "Flatten", sketch.function("embedding", {sketch.parameter("table", {10, 8}), tokens}));
    int flowing = sketch.layer("first", "Linear(?, 64)", sketch.function("cat", {numbers, words}));
    sketch.tie("tied.weight", "twice.weight");
    for (const std::string path : {"twice", "twice", "tied"})
        flowing = sketch.layer(path, "Linear(?, 64)", sketch.layer("relu", "ReLU", flowing));
    sketch.setOutputs({sketch.layer("head", "Linear(?, 5)", flowing)});
}

Drawing imageToImage(std::int64_t channels) {
    return [channels](Sketch& sketch) {
        const int hidden = sketch.layer("in", "Conv2d(?, 8, 3, padding=1)", sketch.input("image", {2, 12, 10}));
        sketch.setOutputs(
            {sketch.layer("out", concat("Conv2d(?, ", channels, ", 1)"), sketch.layer("tanh", "Tanh", hidden))});
    };
}

std::vector<Case> listCases() {
    const at::Generator generator = at::detail::createCPUGenerator(5);
    const auto normal = [&](std::int64_t width) { return at::empty({manyRows, width}).normal_(0, 1, generator); };
    const Tensor numbers = normal(40);
    const Tensor vectors = normal(5);
    const Tensor tokens = at::empty({manyRows, 3}, at::kLong).random_(10, generator);
    const Tensor masks = at::empty({manyRows, 12, 10}, at::kLong).random_(3, generator);
    const Tensor pixels = at::empty({manyRows, 2, 12, 10}, at::kByte).random_(256, generator);
    Field image = fieldOf("image", pixels);
    for (int level = 0; level < 512; ++level)
        image.pixelLevels.push_back(static_cast<float>(level % 256) / 256);
    const Tensor levels = pixels.to(at::kDouble).div(256);

    const auto squares = [](const Tensor& outputs, const Tensor& targets) { return at::mse_loss(outputs, targets); };
    const auto entropy = [](const Tensor& outputs, const Tensor& targets) {
        return at::cross_entropy_loss(outputs, targets, at::tensor({1.0, 3.0, 0.5}));
    };
    return {{"two inputs and five targets",
             drawTwoInputs,
             "",
             0,
             {fieldOf("tokens", tokens), fieldOf("numbers", numbers)},
             fieldOf("y", vectors),
             {numbers.to(at::kDouble), tokens},
             vectors.to(at::kDouble),
             squares},
            {"the input as the target", imageToImage(2), "", 0, {image}, image, {levels}, levels, squares},
            {"a class for each pixel",
             imageToImage(3),
             "CrossEntropyLoss(weight=[1, 3, 0.5])",
             3,
             {image},
             fieldOf("y", masks.to(at::kFloat)),
             {levels},
             masks,
             entropy}};
}

} // namespace

int checkFields() {
    int failures = 0;
    for (const Case& checked : listCases()) {
        const double error = errorOf(checked);
        std::cout << (error < 1e-5 ? "ok: " : "FAIL ") << checked.name << ", error " << error << '\n';
        failures += error < 1e-5 ? 0 : 1;
    }
    return failures;
}

} // namespace cairn::test
