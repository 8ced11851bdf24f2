#include "widgets/plots/chart.h"

#include "core/base/csv.h"
#include "core/base/text.h"

#include <cmath>

namespace cairn {

std::shared_ptr<Trace> binsTrace(const std::vector<std::int64_t>& counts, double low, double high) {
    auto trace = std::make_shared<Trace>();
    const double width = (high > low ? high - low : 1) / static_cast<double>(counts.size());
    const double start = high > low ? low : low - 0.5;
    for (const std::int64_t count : counts)
        trace->append(start + (static_cast<double>(trace->x.size()) + 0.5) * width, static_cast<double>(count));
    return trace;
}

std::shared_ptr<Trace> traceOf(std::vector<double> x, std::vector<double> y) {
    return std::make_shared<Trace>(Trace{std::move(x), std::move(y)});
}

std::shared_ptr<Trace> smoothed(const Trace& trace, double weight) {
    auto smooth = std::make_shared<Trace>(trace);
    double sum = 0;
    double share = 0;
    for (double& value : smooth->y) {
        if (!std::isfinite(value))
            continue;
        sum = std::lerp(value, sum, weight);
        share = std::lerp(1.0, share, weight);
        value = sum / share;
    }
    return smooth;
}

std::string chartAsCsv(const Chart& chart) {
    std::string csv =
        concat("series,", csvText(chart.xLabel.toStdString()), ',', csvText(chart.yLabel.toStdString()), '\n');
    for (std::size_t index = 0; index < chart.series.size(); ++index) {
        const Series& series = chart.series[index];
        const std::string name = series.name.isEmpty() ? concat(index + 1) : csvText(series.name.toStdString());
        for (std::size_t i = 0; i < series.trace->x.size(); ++i) {
            const double x = series.trace->x[i];
            csv.append(name).append(",").append(
                chart.categories.empty() ? formatExact(x) : csvText(chart.categories.value(qRound(x)).toStdString()));
            csv.append(",").append(formatExact(series.trace->y[i])).append("\n");
        }
    }
    return csv;
}

} // namespace cairn
