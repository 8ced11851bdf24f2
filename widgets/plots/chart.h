#pragma once

#include <QColor>
#include <QStringList>

#include <memory>
#include <optional>
#include <vector>

namespace cairn {

/// Points, NaN and infinity included. A line's x must not fall.
struct Trace {
    std::vector<double> x;
    std::vector<double> y;

    double barWidth() const { return x.size() > 1 ? x[1] - x[0] : 1; }
    void append(double atX, double atY) {
        x.push_back(atX);
        y.push_back(atY);
    }
};

struct Series {
    enum class Style { Solid, Dashed, Points, Bars };

    /// Empty to stay out of the legend.
    QString name;
    QColor colour;
    std::shared_ptr<const Trace> trace;
    Style style = Style::Solid;
    /// Times the usual width.
    double weight = 1;

    bool isLine() const { return style == Style::Solid || style == Style::Dashed; }
};

struct Mark {
    /// A rule is a vertical line, and has no y.
    enum class Shape { Star, Dot, Rule };

    Shape shape = Shape::Dot;
    double x = 0;
    double y = 0;
    QColor colour;
    QString text;
};

/// All that a plot shows, apart from the library that draws it.
struct Chart {
    QString xLabel;
    QString yLabel;
    std::vector<Series> series;
    std::vector<Mark> marks;
    std::optional<std::pair<double, double>> shaded;
    /// The x axis counts, and reaches at least this far.
    std::optional<double> countsTo;
    /// Names for x = 0, 1, 2 and so on.
    QStringList categories;
    /// The y axis may cut off the plunge that a loss begins with.
    bool skipsOpening = false;
    bool logX = false;
};

/// Equal bins from `low` to `high`, as bars.
std::shared_ptr<Trace> binsTrace(const std::vector<std::int64_t>& counts, double low, double high);
std::shared_ptr<Trace> traceOf(std::vector<double> x, std::vector<double> y);
/// TensorBoard's exponential moving average, where a weight of 0 changes nothing.
std::shared_ptr<Trace> smoothed(const Trace& trace, double weight);
std::string chartAsCsv(const Chart& chart);

} // namespace cairn
