#include "core/data/splitting/near_twins.h"

#include "core/data/splitting/units.h"
#include "core/data/spread.h"

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

constexpr std::size_t mostColumns = 12;
constexpr std::size_t mostFitRows = 50'000;
constexpr std::size_t mostScoredRows = 60;
constexpr std::size_t largestKnot = 30;

/// A column of few values makes knots of its own.
bool isMeasurement(const Column& column, std::span<const std::int64_t> rows) {
    const auto some = rows.first(std::min<std::size_t>(rows.size(), 300));
    return unitsOfEqual(hashCells(column, some)).count * 8 > std::ssize(some);
}

/// Whether, going outwards, some neighbour is five times as far as the one before.
bool endsInGap(std::vector<float>& squares) {
    std::partial_sort(squares.begin(), squares.begin() + largestKnot + 1, squares.end());
    for (std::size_t i = 0; i < largestKnot && squares[0] > 0; ++i)
        if (squares[i + 1] > 25 * squares[i])
            return true;
    return false;
}

} // namespace

double shareWithNearTwins(const Selection& fit, const Selection& scored, std::span<const std::string> numberColumns) {
    const auto fitRows = std::span(fit.rows).first(std::min(fit.rows.size(), mostFitRows));
    const std::size_t count = std::min(scored.rows.size(), mostScoredRows);
    if (fitRows.size() < 2 * largestKnot || count < largestKnot / 2)
        return 0;
    std::vector squares(count, std::vector<float>(fitRows.size()));
    std::size_t used = 0;
    for (auto name = numberColumns.begin(); name != numberColumns.end() && used < mostColumns; ++name) {
        const Column& column = *findColumn(*fit.part.table, *name);
        const Column* const other = findColumn(*scored.part.table, *name);
        if (!other || !isMeasurement(column, fitRows))
            continue;
        ++used;
        const Scaling scaling = spreadOf(column, fitRows).scaling;
        const auto placeOf = [&](double cell) {
            return std::isfinite(cell) ? static_cast<float>(scaling.apply(cell)) : 0;
        };
        std::vector<float> places;
        for (const std::int64_t row : fitRows)
            places.push_back(placeOf(column.numbers[row]));
        for (std::size_t i = 0; i < count; ++i)
            std::ranges::transform(squares[i], places, squares[i].begin(),
                                   [own = placeOf(other->numbers[scored.rows[i * scored.rows.size() / count]])](
                                       float sum, float place) { return sum + (place - own) * (place - own); });
    }
    // In fewer dimensions, such gaps come by chance.
    return used < 3 ? 0 : static_cast<double>(std::ranges::count_if(squares, endsInGap)) / static_cast<double>(count);
}

} // namespace cairn
