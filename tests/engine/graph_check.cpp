#include "core/engine/compute_scope.h"
#include "core/engine/fusion/fusion.h"
#include "core/engine/training/generator.h"
#include "core/engine/weights.h"
#include "tests/engine/comparison.h"
#include "tests/engine/engine.h"
#include "tests/engine/sketch.h"

#include <ATen/core/Tensor.h>

#include <iostream>
#include <random>

namespace cairn::test {
namespace {

/// Draws the same graph for a seed in every mode.
class RandomGraph {
public:
    RandomGraph(Sketch& sketch, unsigned seed) : m_sketch(sketch), m_random(seed) {}

    void draw() {
        m_flowing = {m_sketch.input("image", {4, 8, 8}), m_sketch.input("row", {24})};
        const int tokens = m_sketch.input("tokens", {3}, DType::Int64);
        const int embedded = m_sketch.function("embedding", {m_sketch.parameter("table", {10, 8}), tokens});
        // A linear over a sequence, which has no steps of its own.
        const int mixed = m_sketch.function("linear", {embedded, m_sketch.parameter("mix", {8, 8})});
        m_flowing.insert(m_flowing.begin() + below(3), m_sketch.layer("flat", "Flatten", mixed));
        for (int steps = 6 + below(25); steps > 0; --steps)
            m_flowing.push_back(step(below(4) > 0 ? m_flowing.back() : any()));
        std::vector outputs{m_flowing.back()};
        for (int more = below(4); more > 0; --more)
            outputs.push_back(any());
        m_sketch.setOutputs(outputs);
    }

private:
    struct Used {
        std::string path;
        std::string text;
        Shape input;
    };

    int below(std::size_t limit) { return static_cast<int>(m_random() % limit); }
    int any() { return m_flowing[below(m_flowing.size())]; }
    std::string newName() const { return concat('n', m_sketch.count()); }

    /// It may be `value` itself.
    int anyLike(int value) {
        std::vector<int> alike = m_flowing;
        std::erase_if(alike, [&](int other) { return m_sketch.typeOf(other).shape != m_sketch.typeOf(value).shape; });
        return alike[below(alike.size())];
    }

    int step(int value) {
        const Shape row = m_sketch.typeOf(value).row();
        const bool isFlat = row.size() == 1;
        switch (below(20)) {
        case 0:
        case 1:
        case 2:
            return m_sketch.function("add", {value, anyLike(value)});
        case 3:
            return m_sketch.function("mul", {m_sketch.layer(newName(), "Tanh", value), anyLike(value)});
        case 4:
            return m_sketch.function("cat", {value, anyLike(value)});
        case 5:
            if (row[0] % 4 != 0)
                break;
            m_flowing.push_back(m_sketch.function("halves", {value}));
            return m_flowing.back() + 1;
        case 6:
            return m_sketch.function("add", {value, m_sketch.parameter(newName(), row)});
        case 7:
            if (!isFlat)
                return m_sketch.function("detach", {value});
            // A weight that is computed, as weight_norm's is.
            return m_sketch.function("linear", {value, computedWeight({24, row[0]})});
        case 8:
        case 9:
        case 10:
            return again(value, row);
        default:
            break;
        }
        return newLayer(value, row);
    }

    int computedWeight(const Shape& shape) {
        const int stored = m_sketch.parameter(newName(), shape);
        return m_sketch.layer(newName(), below(2) == 0 ? "Identity" : "Tanh", stored);
    }

    /// An earlier layer with weights once more, or a new one that is tied to it.
    int again(int value, const Shape& row) {
        std::vector<Used> suiting = m_used;
        std::erase_if(suiting, [&](const Used& used) { return used.input != row; });
        if (suiting.empty())
            return newLayer(value, row);
        const Used used = suiting[below(suiting.size())];
        if (below(2) == 0)
            return m_sketch.layer(used.path, used.text, value);
        m_sketch.tie(newName() + ".weight", used.path + ".weight");
        return m_sketch.layer(newName(), used.text, value);
    }

    int newLayer(int value, const Shape& row) {
        const bool isFlat = row.size() == 1;
        std::vector<std::string> texts =
            isFlat ? std::vector<std::string>{"Linear(?, 24)", "Linear(?, 24, bias=False)", "Linear(?, 8)",
                                              "BatchNorm1d(?, eps=0.1)", "Softmax"}
                   : std::vector<std::string>{"Conv2d(?, 4, 3, padding=1)",
                                              "Conv2d(?, 16, 3, padding=1)",
                                              "Conv2d(?, 4, 1, groups=2)",
                                              "BatchNorm2d(?, eps=0.1)",
                                              "Flatten",
                                              "AvgPool2d(3, 1, 1)"};
        texts.insert(texts.end(), {texts[0], texts[1], "ReLU", "ReLU", "Sigmoid", "GELU", "PReLU(?)", "Identity",
                                   "Dropout(0)", "LayerNorm(?, eps=0.1)", "GroupNorm(2, ?, eps=0.1)"});
        const std::string text = texts[below(texts.size())];
        const bool hasWeights = text.find('?') != std::string::npos;
        if (hasWeights)
            m_used.push_back({newName(), text, row});
        value = m_sketch.layer(newName(), text, value);
        // Runs that fusion takes, unless something else comes to read their middle.
        for (const std::string follower : {"ReLU", "MaxPool2d(2)"}) {
            if (hasWeights && below(2) == 0 && (follower == "ReLU" || (!isFlat && row[1] >= 4))) {
                m_flowing.push_back(value);
                value = m_sketch.layer(newName(), follower, value);
            }
        }
        return value;
    }

    Sketch& m_sketch;
    std::mt19937 m_random;
    std::vector<int> m_flowing;
    std::vector<Used> m_used;
};

/// Counts what the graphs have, to show that the check meets it.
void takeStock(const Network& network, std::map<std::string, int>& seen) {
    const Wiring wiring(network.graph());
    for (ValueId value = 0; value < std::ssize(network.graph().values); ++value)
        seen[network.graph().isStored(value) ? "shared tensors" : "fan-outs"] += wiring.useCount(value) > 1;
    for (const Entry& entry : network.entries())
        seen["tied keys"] += !entry.sameAs.empty();
    if (!fastKernels())
        return;
    const ComputeScope scope(1);
    for (const Operation& operation : fuse(network.graph(), Weights(network)).operations)
        for (const std::string setting : {"pool_size", "gate_input"})
            seen["fused with " + setting] += operation.settings.contains(setting);
}

int checkRandomGraphs() {
    constexpr unsigned graphs = 400;
    int failures = 0;
    double worst = 0;
    std::map<std::string, int> seen;
    for (unsigned seed = 0; seed < graphs; ++seed) {
        const Drawing draw = [seed](Sketch& sketch) { RandomGraph(sketch, seed).draw(); };
        const Network network = networkOf(draw);
        Sketch plain({});
        draw(plain);
        takeStock(network, seen);
        const auto oracle = [&](const Tensors& tensors, const auto& inputs, const Plan&) {
            return plain.withAutograd(tensors, inputs);
        };
        const std::vector<std::string> frozen(seed % 3 == 0 ? 1 : 0, "table");
        for (const Kernels* kernels : backEnds()) {
            const double error =
                worstError(network, {seed % 2 == 0 ? 6 : 37, frozen, kernels, seed % 4 < 2 ? 1 : 2}, oracle);
            worst = std::max(worst, error);
            if (error < 1e-4)
                continue;
            ++failures;
            std::cout << "FAIL graph " << seed << " with " << (kernels ? kernels->instructions : "ATen") << ": "
                      << error << '\n';
        }
    }
    std::cout << graphs << " random graphs, worst error " << worst;
    for (const auto& [what, count] : seen) {
        std::cout << (count < 20 ? ", FAIL only " : ", ") << count << ' ' << what;
        failures += count < 20;
    }
    std::cout << '\n';
    return failures;
}

/// Evaluation needs the input and two buffers however deep the chain is. Training keeps each output, and two gradients.
int checkReuse() {
    constexpr std::int64_t layers = 30;
    constexpr std::int64_t rows = 16;
    const Network network(joined(std::vector<std::string>(layers, "Linear(?, 64), ReLU")), {64});
    const ComputeScope scope(1);
    const Generator noise(1);
    int failures = 0;
    for (const Kernels* kernels : backEnds()) {
        Weights weights(network, {}, kernels);
        const auto buffersOf = [](const Plan& plan) { return plan.bufferBytes() / (rows * 64 * sizeof(float)); };
        const auto counts =
            std::pair(buffersOf({network, weights, rows}), buffersOf({network, weights, rows, &noise.aten()}));
        if (counts.first > 3 || counts.second > layers + 3) {
            ++failures;
            std::cout << "FAIL " << counts.first << " buffers to evaluate, and " << counts.second << " to train\n";
        }
    }
    return failures;
}

} // namespace

int checkGraphs() {
    return checkRandomGraphs() + checkReuse();
}

} // namespace cairn::test
