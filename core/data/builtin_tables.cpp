#include "core/data/builtin_tables.h"

#include <algorithm>
#include <array>
#include <random>

namespace cairn {
namespace {

/// Whole-number draws, which are the same on every machine. The standard's distributions are not.
class Dice {
public:
    explicit Dice(std::uint32_t seed) : m_engine(seed) {}

    std::int64_t below(std::int64_t limit) { return static_cast<std::int64_t>(m_engine()) % limit; }

    /// Bell-shaped around 0, with about this standard deviation.
    std::int64_t bell(std::int64_t deviation) {
        std::int64_t sum = 0;
        for (int i = 0; i < 12; ++i)
            sum += below(1001) - 500;
        return sum * deviation / 1000;
    }

private:
    std::mt19937 m_engine;
};

Column numberColumn(std::string name) {
    return {.name = std::move(name), .kind = ColumnKind::Number};
}

Column categoryColumn(std::string name, std::vector<std::string> labels) {
    return {.name = std::move(name), .kind = ColumnKind::Category, .labels = std::move(labels)};
}

} // namespace

Table generateListings() {
    Table table{.columns = {numberColumn("floor_area"), numberColumn("garden_area"), numberColumn("age"),
                            numberColumn("minutes_to_centre"),
                            categoryColumn("district", {"Harbour", "Old Town", "Northfield", "Riverside", "Hillcrest",
                                                        "Eastgate", "Millpond"}),
                            categoryColumn("type", {"flat", "terrace", "semi-detached", "detached"}),
                            categoryColumn("condition", {"worn", "fair", "renovated"}), numberColumn("price")},
                .rows = 2875};
    constexpr std::array<std::int64_t, 7> districtPrice{3600, 3900, 2500, 3200, 3400, 2300, 2700};
    Dice dice(7);
    for (std::int64_t row = 0; row < table.rows; ++row) {
        const std::int64_t district = dice.below(7);
        const std::int64_t type = dice.below(4);
        const std::int64_t condition = dice.below(3);
        const std::int64_t floor = std::max<std::int64_t>(25, 70 + 18 * type + dice.bell(24));
        const std::int64_t plot = dice.below(30);
        const std::int64_t garden = plot * plot * type / 4;
        const std::int64_t age = dice.below(120);
        const std::int64_t minutes = 4 + dice.below(50);
        const std::int64_t perMetre =
            districtPrice[district] + 220 * condition - 14 * minutes + (age - 65) * (age - 65) / 9;
        const std::int64_t worth = 60'000 + floor * perMetre + 90 * garden;
        const std::int64_t price = std::max<std::int64_t>(40, (worth + dice.bell(worth / 5)) / 1000) * 1000;
        const std::array cells{floor, garden, age, minutes, district, type, condition, price};
        for (std::size_t i = 0; i < cells.size(); ++i) {
            if (table.columns[i].kind == ColumnKind::Number)
                table.columns[i].numbers.push_back(static_cast<double>(cells[i]));
            else
                table.columns[i].codes.push_back(static_cast<std::int32_t>(cells[i]));
        }
    }
    return table;
}

} // namespace cairn
