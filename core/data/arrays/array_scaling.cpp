#include "core/data/arrays/array_scaling.h"

#include "core/base/lists.h"
#include "core/data/arrays/array_rows.h"
#include "core/data/fitting.h"

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

/// Empty where all the values of a row are measured alike.
using Axis = std::optional<std::int64_t>;

struct Moments {
    double mean = 0;
    double variance = 0;
    Bounds bounds{HUGE_VAL, -HUGE_VAL};

    void include(const Bounds& more) {
        bounds = {std::min(bounds.least, more.least), std::max(bounds.most, more.most)};
    }
    Scaling standardising() const {
        return bounds.width() > 0 && variance > 0 ? Scaling{mean, std::sqrt(variance)} : Scaling{bounds.least, 1};
    }
};

/// What the fit rows show at each position of a row.
class Survey {
public:
    Survey(const InputArray& input, const Selection& fit) : m_input(input) {
        ArrayRows rows(fit.part, input);
        // Sums are taken around the first row, so that a large mean costs the variance no digits.
        const std::vector<double> origin = mapped(rows.read(fit.rows.front()), std::identity());
        m_positions.resize(origin.size());
        for (const std::int64_t row : fit.rows) {
            const std::span<const double> values = rows.read(row);
            for (std::size_t at = 0; at < values.size(); ++at) {
                Moments& sums = m_positions[at];
                sums.mean += values[at] - origin[at];
                sums.variance += (values[at] - origin[at]) * (values[at] - origin[at]);
                sums.include({values[at], values[at]});
            }
            m_isBinary = m_isBinary && std::ranges::all_of(values, [](double one) { return one == 0 || one == 1; });
        }
        const auto count = static_cast<double>(fit.rows.size());
        for (std::size_t at = 0; at < origin.size(); ++at) {
            Moments& moments = m_positions[at];
            const double shift = moments.mean / count;
            moments = {origin[at] + shift, moments.variance / count - shift * shift, moments.bounds};
        }
    }

    bool isBinary() const { return m_isBinary; }

    /// Pooled over every other axis.
    std::vector<Moments> along(Axis axis) const {
        const InputArray view{.field = m_input.field, .axis = axis.value_or(0)};
        std::vector<Moments> pooled(axis ? view.field.rowShape[*axis] : 1);
        const std::vector<std::size_t> entries = view.entriesOfValues(pooled.size());
        const double share = static_cast<double>(pooled.size()) / static_cast<double>(entries.size());
        for (std::size_t at = 0; at < entries.size(); ++at) {
            pooled[entries[at]].mean += share * m_positions[at].mean;
            pooled[entries[at]].include(m_positions[at].bounds);
        }
        for (std::size_t at = 0; at < entries.size(); ++at) {
            const double gap = m_positions[at].mean - pooled[entries[at]].mean;
            pooled[entries[at]].variance += share * (m_positions[at].variance + gap * gap);
        }
        return pooled;
    }

    /// The geometric mean of the deviations along the axis. The smaller it is, the more the axis explains.
    double typicalDeviation(Axis axis) const {
        double logarithms = 0;
        double count = 0;
        for (const Moments& moments : along(axis)) {
            if (moments.bounds.width() > 0) {
                logarithms += std::log(moments.standardising().deviation);
                ++count;
            }
        }
        return count > 0 ? std::exp(logarithms / count) : INFINITY;
    }

private:
    const InputArray& m_input;
    std::vector<Moments> m_positions;
    bool m_isBinary = true;
};

/// Channels and features are fewer than steps or pixels, and come first or last.
Axis axisByShape(const InputArray& input) {
    const Shape& shape = input.field.rowShape;
    if (shape.empty() || (input.isPixels && shape.size() < 3))
        return std::nullopt;
    if (shape.size() == 1 || (shape[0] < shape[1] && shape[0] <= shape.back()))
        return 0;
    return shape.back() < shape[shape.size() - 2] ? Axis(std::ssize(shape) - 1) : std::nullopt;
}

/// Many features over a few steps belie the shape, and show by being in different units.
Axis featureAxis(const InputArray& input, const Survey& survey) {
    Axis best = axisByShape(input);
    const std::int64_t rank = std::ssize(input.field.rowShape);
    if (rank < 2 || input.isPixels)
        return best;
    constexpr double clearGain = 3;
    for (const std::int64_t end : {rank - 1, std::int64_t{0}})
        if (clearGain * survey.typicalDeviation(end) < survey.typicalDeviation(best))
            best = end;
    return best;
}

/// The axis that data.mean and data.std have a number for each index of.
Axis givenAxis(const InputArray& input, Axis likeliest, const DataSpec& spec) {
    const Shape& shape = input.field.rowShape;
    const std::int64_t count = std::max(std::ssize(spec.mean), std::ssize(spec.deviation));
    if (count == 1 || shape.empty() || (likeliest && shape[*likeliest] == count))
        return likeliest;
    return shape.back() == count ? Axis(std::ssize(shape) - 1) : shape.front() == count ? Axis(0) : likeliest;
}

std::string describeGrouping(const InputArray& input) {
    const std::size_t count = input.scalings.size();
    if (count == 1)
        return "as a whole";
    if (input.isPixels)
        return concat("for each of its ", count, " channels");
    return concat("for each of the ", count, " features or channels along the ", input.axis == 0 ? "first" : "last",
                  " axis of its rows");
}

void fitScaling(InputArray& input, const Selection& fit, const DataSpec& spec, std::vector<std::string>& notes) {
    const Survey survey(input, fit);
    const bool isGiven = !spec.mean.empty() || !spec.deviation.empty();
    const Axis axis = isGiven ? givenAxis(input, featureAxis(input, survey), spec) : featureAxis(input, survey);
    const std::vector<Moments> moments = survey.along(axis);
    input.axis = axis.value_or(0);
    input.seen = mapped(moments, &Moments::bounds);
    if (isGiven) {
        // For pixels they apply after dividing by 255, as they do for image files.
        const double unit = input.isPixels ? 255 : 1;
        for (const Scaling& given : givenScalings(spec, std::ssize(moments), input.isPixels ? "channel" : "feature"))
            input.scalings.push_back({unit * given.mean, unit * given.deviation});
    } else if (spec.standardise != false && survey.isBinary()) {
        // A mask means nothing once it is shifted.
        notes.push_back(concat(inQuotes(input.name), " has only zeros and ones, so it is not scaled."));
    } else if (spec.standardise != false) {
        input.scalings = mapped(moments, &Moments::standardising);
        if (input.field.rowShape.size() > 1)
            notes.push_back(concat(inQuotes(input.name), " is standardised ", describeGrouping(input), '.'));
    }
}

} // namespace

void fitArrayScalings(std::vector<InputArray>& inputs, const Selection& fit, const DataSpec& spec,
                      std::vector<std::string>& notes) {
    if (const auto floats = std::ranges::count_if(inputs, &InputArray::isFloat);
        floats != 1 && (!spec.mean.empty() || !spec.deviation.empty()))
        throw Error("data.mean and data.std are for one input of floats, and ", fit.part.name, " has ", floats,
                    ". Remove them, and use data.scale.");
    for (InputArray& input : inputs)
        if (input.isFloat())
            fitScaling(input, fit, spec, notes);
}

} // namespace cairn
