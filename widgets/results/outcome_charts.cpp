#include "widgets/results/outcome_charts.h"

#include "widgets/base/theme.h"

namespace cairn {

Chart predictedAgainstActual(const std::vector<NamedEvaluation>& sides) {
    const auto [least, most] = std::ranges::minmax(sides[0].evaluation->actual);
    Chart chart{QObject::tr("actual"), QObject::tr("predicted")};
    for (const auto& [name, colour, evaluation] : sides)
        chart.series.push_back(
            {name, withAlpha(colour, 0.5), traceOf(evaluation->actual, evaluation->predicted), Series::Style::Points});
    chart.series.push_back({{}, colours::neutral, traceOf({least, most}, {least, most}), Series::Style::Dashed, 0.7});
    return chart;
}

Chart residualsChart(const std::vector<NamedEvaluation>& sides) {
    const auto [least, most] = std::ranges::minmax(sides[0].evaluation->actual);
    Chart chart{QObject::tr("predicted"), QObject::tr("predicted − actual")};
    for (const auto& [name, colour, evaluation] : sides) {
        std::vector<double> residuals(evaluation->actual.size());
        std::ranges::transform(evaluation->predicted, evaluation->actual, residuals.begin(), std::minus());
        chart.series.push_back({name, withAlpha(colour, 0.5), traceOf(evaluation->predicted, std::move(residuals)),
                                Series::Style::Points});
    }
    chart.series.push_back({{}, colours::neutral, traceOf({least, most}, {0, 0}), Series::Style::Dashed, 0.7});
    return chart;
}

} // namespace cairn
