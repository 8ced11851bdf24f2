#include "core/data/builtin_tables.h"

#include <algorithm>
#include <array>
#include <complex>
#include <numbers>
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

/// `place` gives the point of a class at a fraction of the way along its curve. Rounding to thousandths hides the
/// last bits of sine and cosine, in which C libraries differ.
Table generatePlane(std::int64_t noise, std::complex<double> (*place)(std::int32_t label, double along)) {
    Table table{.columns = {numberColumn("x"), numberColumn("y"), categoryColumn("class", {"blue", "orange"})},
                .rows = 500};
    Dice dice(11);
    for (std::int32_t row = 0; row < table.rows; ++row) {
        const std::complex<double> point = 1000.0 * place(row % 2, static_cast<double>(dice.below(997)) / 997);
        table.columns[0].numbers.push_back(static_cast<double>(std::llround(point.real()) + dice.bell(noise)) / 1000);
        table.columns[1].numbers.push_back(static_cast<double>(std::llround(point.imag()) + dice.bell(noise)) / 1000);
        table.columns[2].codes.push_back(row % 2);
    }
    return table;
}

} // namespace

Table generateSpirals() {
    return generatePlane(55, [](std::int32_t label, double along) {
        return std::polar(0.1 + along, std::numbers::pi * (3 * along + label));
    });
}

Table generateMoons() {
    return generatePlane(220, [](std::int32_t label, double along) {
        const std::complex<double> arc = std::polar(1.0, std::numbers::pi * along);
        return label == 0 ? arc : std::complex(1.0, 0.5) - arc;
    });
}

Table generateCircles() {
    return generatePlane(150, [](std::int32_t label, double along) {
        return std::polar(label == 0 ? 0.45 : 1.0, 2 * std::numbers::pi * along);
    });
}

Table generateListings() {
    Table table{.columns = {numberColumn("floor_area"), numberColumn("garden_area"), numberColumn("age"),
                            numberColumn("minutes_to_centre"),
                            categoryColumn("district", {"Harbour", "Old Town", "Northfield", "Riverside", "Hillcrest",
                                                        "Eastgate", "Millpond"}),
                            categoryColumn("type", {"flat", "terrace", "semi-detached", "detached"}),
                            categoryColumn("condition", {"worn", "fair", "renovated"}), numberColumn("price")},
                .rows = 2875};
    constexpr std::array<std::int64_t, 7> districtPrice{3600, 3900, 2500, 3200, 3400, 2300, 2700};
    Dice dice(60);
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
        const std::int64_t price = std::max<std::int64_t>(40, (worth + dice.bell(worth / 4)) / 1000) * 1000;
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
