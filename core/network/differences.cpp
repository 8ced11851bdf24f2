#include "core/network/differences.h"

#include "core/base/lists.h"
#include "core/network/outline.h"

namespace cairn {
namespace {

/// An operation that changes values.
struct Step {
    const Operation* operation;
    /// For each value that flows in, the place of the step that makes it. The inputs count down from -1.
    std::vector<std::int64_t> sources;

    /// Without the sizes of its tensors, which the match report speaks of.
    std::string text() const { return formatCall(operation->arguments.canonical(operation->kind->sizes)); }

    bool computesAs(const Step& other) const {
        const auto isPresent = [](ValueId value) { return value != noValue; };
        return (text() == other.text() && operation->line == 0) ||
               (operation->function == other.operation->function && operation->settings == other.operation->settings &&
                std::ranges::equal(operation->inputs, other.operation->inputs, {}, isPresent, isPresent));
    }
};

std::vector<Step> stepsOf(const Graph& graph) {
    using enum OperationKind::Family;
    std::vector<Step> steps;
    std::vector<std::int64_t> sourceOf(graph.values.size());
    for (std::int64_t input = 0; input < std::ssize(graph.inputs); ++input)
        sourceOf[graph.inputs[input]] = -1 - input;
    const Wiring wiring(graph);
    // Whether the next operation alone can read what the last step makes.
    bool isPrivate = false;
    for (const Operation& operation : graph.operations) {
        Step step{&operation};
        for (const ValueId input : operation.inputs)
            if (input != noValue && !graph.isStored(input))
                step.sources.push_back(sourceOf[input]);
        const bool isSkipped =
            (operation.kind->family == Reshape || operation.kind->family == Dropout) && !step.sources.empty();
        for (const ValueId output : operation.outputs)
            sourceOf[output] = isSkipped ? step.sources[0] : std::ssize(steps);
        // A max pool gives the same before a ReLU as after it.
        if (operation.function == "relu" && isPrivate && steps.back().operation->function == "max_pool2d" &&
            step.sources == std::vector{std::ssize(steps) - 1})
            std::swap(step.operation, steps.back().operation);
        isPrivate = (isPrivate || !isSkipped) && wiring.useCount(operation.outputs[0]) == 1;
        if (!isSkipped)
            steps.push_back(std::move(step));
    }
    return steps;
}

std::string namesOf(const std::vector<std::int64_t>& sources, const std::vector<Step>& steps) {
    return listed(
        mapped(sources, [&](std::int64_t at) { return at < 0 ? "the input" : placeOf(*steps[at].operation); }));
}

std::vector<std::string> differencesOfSteps(const Network& stored, const Network& chosen) {
    const std::vector<Step> theirs = stepsOf(stored.graph());
    const std::vector<Step> ours = stepsOf(chosen.graph());
    const auto inputCount = [](const Step& step) { return step.sources.size(); };
    if (!std::ranges::equal(theirs, ours, {}, inputCount, inputCount))
        return {concat("The file was trained with ", listed(mapped(theirs, &Step::text), 12), ", but this network has ",
                       listed(mapped(ours, &Step::text), 12), '.')};
    std::vector<std::string> differences;
    for (std::size_t i = 0; i < ours.size(); ++i) {
        if (!ours[i].computesAs(theirs[i]))
            differences.push_back(concat("Layer ", ours[i].operation->path, " is ", ours[i].text(),
                                         ", but the file was trained with ", theirs[i].text(), " there."));
        // The order of a sum's terms does not matter.
        if (ours[i].operation->function == "add.Tensor"
                ? !std::ranges::is_permutation(ours[i].sources, theirs[i].sources)
                : ours[i].sources != theirs[i].sources)
            differences.push_back(concat("Here ", placeOf(*ours[i].operation), " reads ",
                                         namesOf(ours[i].sources, ours), ", but as the file was trained it reads ",
                                         namesOf(theirs[i].sources, ours), '.'));
    }
    return differences;
}

/// Source is traced for the shapes of its inputs, so both must have the same. Its reshaping may matter, as it does for
/// the heads of an attention.
std::vector<std::string> differencesWithSource(const Network& stored, const Network& chosen) {
    if (stored.text() == chosen.text())
        return {};
    const Network& shaped = chosen.isFromPython() ? chosen : stored;
    const auto alike = [&](const Network& network) { return Network(network.text(), shaped.inputs(), unknownSize); };
    try {
        if (shaped.obstacle().empty()) {
            const Network theirs = alike(stored);
            const Network ours = alike(chosen);
            std::vector<std::string> differences = differencesOfSteps(theirs, ours);
            const std::vector<Step> first = stepsOf(theirs.graph());
            const std::vector<Step> second = stepsOf(ours.graph());
            for (std::size_t i = 0; differences.empty() && i < second.size(); ++i) {
                const Shape then = theirs.graph().typeOf(first[i].operation->outputs[0]).row();
                const Shape now = ours.graph().typeOf(second[i].operation->outputs[0]).row();
                if (then != now &&
                    (theirs.isFromPython() == ours.isFromPython() || sizeOrZero(then) != sizeOrZero(now)))
                    differences.push_back(concat("Here ", placeOf(*second[i].operation), " gives the shape ",
                                                 formatShape(now), ", but as the file was trained it gives ",
                                                 formatShape(then), '.'));
            }
            return differences;
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): they do not even take the same inputs.
    }
    return {"The file was trained with other source, which Cairn cannot show to compute the same."};
}

} // namespace

std::vector<std::string> computesDifferently(const Network& stored, const Network& chosen) {
    if (stored.isFromPython() || chosen.isFromPython())
        return differencesWithSource(stored, chosen);
    return differencesOfSteps(stored, chosen);
}

} // namespace cairn
