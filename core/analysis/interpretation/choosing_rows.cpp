#include "core/analysis/interpretation/choosing_rows.h"

#include "core/analysis/interpretation/class_order.h"
#include "core/analysis/interpretation/scalings.h"
#include "core/base/lists.h"
#include "core/data/encoding.h"
#include "core/data/images/resize.h"
#include "core/data/labels.h"
#include "core/data/target.h"
#include "core/run/storage/run_checkpoint.h"
#include "core/train/inference.h"

namespace cairn {
namespace {

Selection resized(const Selection& rows, const Shape& shape) {
    const ImageSet& images = *rows.part.images;
    const std::int64_t size = elementCount(images.shape);
    std::vector<std::uint8_t> pixels;
    for (const std::int64_t row : rows.rows) {
        const auto* first = reinterpret_cast<const std::uint8_t*>(images.pixels.data()) + row * size;
        const Picture picture{images.shape[0], images.shape[1], images.shape[2], {first, first + size}};
        extend(pixels, uprightAtSize(picture, shape[1], shape[2]).planes);
    }
    return allRows({.images = std::make_shared<const ImageSet>(
                        ImageSet{std::ssize(rows.rows), shape, Bytes::own(std::move(pixels))})});
}

} // namespace

Selection typicalRows(const Dataset& data) {
    const Selection& fit = data.selectionOf(Split::Fit);
    // Each reading goes through every value of an array's rows, which may be long.
    const double enough =
        fit.part.arrays
            ? std::clamp(2e6 / static_cast<double>(elementCount(data.preprocessing.inputShape())), 200.0, 2e4)
            : 2e4;
    if (static_cast<double>(fit.rows.size()) <= enough || fit.part.images)
        return fit;
    Selection some{fit.part, someRows(fit, enough).rows};
    for (const InputColumn& input : data.preprocessing.columns) {
        const Column& column = inputColumnIn(fit.part, input);
        std::vector<bool> seen(column.labels.size());
        for (const std::int64_t row : input.isOneHot() ? std::span(fit.rows) : std::span<const std::int64_t>())
            if (const std::int32_t code = column.codes[row]; code >= 0 && !seen[code]) {
                seen[code] = true;
                some.rows.push_back(row);
            }
    }
    return some;
}

ChoosingRows::ChoosingRows(const ForeignWeights& foreign, double rows)
    : m_foreign(foreign),
      m_rows(someRows(foreign.data->selectionOf(Split::Fit), rows)),
      m_yardstick(*foreign.data,
                  targetValues(m_rows, foreign.data->spec.target, foreign.data->preprocessing.classes, true)) {
    if (foreign.data->preprocessing.classes.empty())
        m_targetScalings = commonTargetScalings(*foreign.data, foreign.hints);
}

const Selection& ChoosingRows::rowsOfShape(const Shape& input) {
    if (!m_rows.part.images || m_rows.part.images->shape == input)
        return m_rows;
    return m_resized.contains(input) ? m_resized.at(input) : m_resized[input] = resized(m_rows, input);
}

std::span<const float> ChoosingRows::outputsOf(const Objective& objective, Preprocessing preprocessing,
                                               const Progress& progress) {
    preprocessing.classes.clear();
    preprocessing.targetScaling = {};
    auto& known = m_outputs[objective.network.text()];
    for (const auto& [earlier, outputs] : known)
        if (earlier == preprocessing)
            return outputs;
    std::vector<std::string> ignored;
    const Samples samples = encodeInputs(rowsOfShape(preprocessing.inputShape()), preprocessing, ignored);
    return known
        .emplace_back(preprocessing, infer(objective, m_foreign.weights, samples, 0, {progress.stop}).outputs.all())
        .second;
}

std::optional<ScoredReading> ChoosingRows::run(Reading reading, std::optional<double> leastSkill,
                                               const Progress& progress) {
    try {
        const Preprocessing preprocessing =
            preprocessingOf(reading, *m_foreign.data,
                            m_rows.part.images ? rowsOfShape(reading.input).at(rowsInOrder(1)) : m_foreign.scalingRows);
        const Objective objective = objectiveOf(reading.network, m_foreign.loss, preprocessing);
        const std::span<const float> outputs = outputsOf(objective, preprocessing, progress);
        if (preprocessing.classes.empty())
            return readNumbers(std::move(reading), preprocessing.targetScaling, outputs, leastSkill.has_value());
        return readClasses(std::move(reading), objective.loss.probabilities(outputs), leastSkill);
    } catch (const Error&) {
        return std::nullopt;
    }
}

ScoredReading ChoosingRows::readNumbers(Reading reading, const Scaling& given, std::span<const float> outputs,
                                        bool isFree) const {
    const auto errorsUnder = [&](const Scaling& scaling) {
        return m_yardstick.ofNumbers(mapped(outputs, [&](float output) { return scaling.undo(output); }));
    };
    ScoredReading scored{std::move(reading), errorsUnder(given)};
    if (!isFree)
        return scored;
    for (const auto& [scaling, choice] : m_targetScalings) {
        if (RowErrors errors = errorsUnder(scaling); m_yardstick.isBetter(errors, scored.errors, 0.1, 2)) {
            scored.errors = std::move(errors);
            scored.reading.data.targetMean = scaling.mean;
            scored.reading.data.targetDeviation = scaling.deviation;
            scored.reading.choices.of(Aspect::Outputs) = choice;
        }
    }
    return scored;
}

ScoredReading ChoosingRows::readClasses(Reading reading, std::span<const float> probabilities,
                                        std::optional<double> leastSkill) const {
    const std::vector<std::string>& classes = m_foreign.data->preprocessing.classes;
    const std::vector<std::string> given = reading.data.classes.empty() ? classes : reading.data.classes;
    ScoredReading scored{std::move(reading),
                         m_yardstick.ofProbabilities(probabilities, positionsAmong(given, classes, false))};
    // With few rows for each class, some order fits by chance.
    constexpr std::int64_t rowsForEachClass = 5;
    if (!leastSkill || given.size() != classes.size() || count() < rowsForEachClass * std::ssize(classes))
        return scored;
    const std::vector<std::int64_t> outputs =
        likeliestOutputs(probabilities, m_yardstick.actual(), std::vector<std::int64_t>(classes.size(), -1));
    std::vector<std::string> order(classes.size());
    for (std::size_t label = 0; label < classes.size(); ++label)
        order[outputs[label]] = classes[label];
    if (order == given)
        return scored;
    RowErrors errors = m_yardstick.ofProbabilities(probabilities, outputs);
    if (m_yardstick.isBetter(errors, scored.errors, 0.2) && m_yardstick.skillOf(errors) >= *leastSkill) {
        scored.errors = std::move(errors);
        scored.reading.choices.of(Aspect::Outputs) = {listed(order, 12)};
        scored.reading.data.classes = std::move(order);
    }
    return scored;
}

} // namespace cairn
