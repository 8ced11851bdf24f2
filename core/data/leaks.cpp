#include "core/data/leaks.h"

#include "core/base/lists.h"
#include "core/base/text.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace cairn {
namespace {

constexpr std::int64_t mostRows = 4000;
constexpr std::size_t fewestRows = 30;
// The share of the target that a column may leave unexplained and still count as giving it away.
constexpr double unexplainedAlone = 0.005;
constexpr double unexplainedInSum = 1e-6;

using Vector = std::vector<double>;

double dot(const Vector& first, const Vector& second) {
    return std::inner_product(first.begin(), first.end(), second.begin(), 0.0);
}

double cellValue(const Column& column, std::int64_t row) {
    return column.kind == ColumnKind::Category ? column.codes[row] : column.numbers[row];
}

/// With a mean of 0, which missing cells take too, and a length of 1. Empty for a constant column.
Vector unitVector(const Column& column, std::span<const std::int64_t> rows) {
    double sum = 0;
    double count = 0;
    for (const std::int64_t row : rows) {
        sum += isMissing(column, row) ? 0 : column.numbers[row];
        count += isMissing(column, row) ? 0 : 1;
    }
    Vector values;
    for (const std::int64_t row : rows)
        values.push_back(isMissing(column, row) ? 0 : column.numbers[row] - sum / count);
    const double length = std::sqrt(dot(values, values));
    for (double& value : values)
        value /= length;
    return std::isnormal(length) ? values : Vector();
}

/// Whether rows that are alike in the column, or next to each other in its order, nearly always share their target.
bool settlesTarget(const Column& column, const Column& target, std::vector<std::int64_t> rows) {
    std::erase_if(rows, [&](std::int64_t row) { return isMissing(column, row); });
    if (rows.size() < fewestRows)
        return false;
    // Ties are scrambled, or a file that is sorted by its target would make every coarse column look telling.
    std::ranges::sort(rows, {},
                      [&](std::int64_t row) { return std::pair(cellValue(column, row), row * 7919 % 10007); });
    std::map<double, double> counts;
    double changes = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        ++counts[cellValue(target, rows[i])];
        const bool newLabel =
            i > 0 && column.kind == ColumnKind::Category && column.codes[rows[i]] != column.codes[rows[i - 1]];
        changes += i > 0 && !newLabel && cellValue(target, rows[i]) != cellValue(target, rows[i - 1]);
    }
    const auto total = static_cast<double>(rows.size());
    double changesByChance = total;
    for (const auto& [value, count] : counts)
        changesByChance -= count * count / total;
    const auto groups = static_cast<double>(std::max(counts.size(), column.labels.size()));
    const double needed = column.kind == ColumnKind::Category ? 0 : groups - 1;
    return counts.size() > 1 && groups <= total / 10 && changes - needed <= unexplainedAlone * changesByChance;
}

void removeDirection(Vector& vector, const Vector& direction) {
    const double along = dot(vector, direction) / dot(direction, direction);
    for (std::size_t i = 0; i < vector.size(); ++i)
        vector[i] -= along * direction[i];
}

/// The few columns whose weighted sum is the target, found by taking in turn the one that explains most of the rest.
std::vector<std::string> summands(std::map<std::string, Vector> columns, Vector rest) {
    constexpr std::size_t mostSummands = 4;
    std::vector<std::string> chosen;
    while (!columns.empty() && chosen.size() < mostSummands) {
        const auto best = std::ranges::max_element(columns, {}, [&](const auto& column) {
            return std::pow(dot(column.second, rest), 2) / std::max(1e-9, dot(column.second, column.second));
        });
        const auto taken = columns.extract(best);
        chosen.push_back(taken.key());
        removeDirection(rest, taken.mapped());
        if (dot(rest, rest) < (chosen.size() == 1 ? unexplainedAlone : unexplainedInSum))
            return chosen;
        for (auto& [name, values] : columns)
            removeDirection(values, taken.mapped());
    }
    return {};
}

} // namespace

std::string Leak::describe() const {
    return concat(columns.size() > 1 ? "A sum of " : "", listed(mapped(columns, inQuotes)), " gives the target away.");
}

std::vector<Leak> findLeaks(const std::vector<const Column*>& columns, const Column& target, std::int64_t rows) {
    std::vector<std::int64_t> sample;
    for (std::int64_t row = 0; row < rows; row += 1 + rows / mostRows)
        if (!isMissing(target, row))
            sample.push_back(row);
    std::vector<Leak> leaks;
    if (sample.size() < fewestRows || target.kind > ColumnKind::Category)
        return leaks;

    std::map<std::string, Vector> numbers;
    for (const Column* column : columns) {
        if (column == &target || column->kind > ColumnKind::Date)
            continue;
        if (settlesTarget(*column, target, sample))
            leaks.push_back({{column->name}});
        else if (Vector values = column->kind == ColumnKind::Number ? unitVector(*column, sample) : Vector();
                 !values.empty())
            numbers[column->name] = std::move(values);
    }
    const Vector goal = target.kind == ColumnKind::Number ? unitVector(target, sample) : Vector();
    if (Leak sum{goal.empty() ? std::vector<std::string>() : summands(std::move(numbers), goal)}; !sum.columns.empty())
        leaks.push_back(std::move(sum));
    return leaks;
}

} // namespace cairn
