#include "core/data/reading/column_values.h"

#include "core/base/text.h"
#include "core/data/reading/date_cell.h"
#include "core/data/reading/number_cell.h"

#include <set>

namespace cairn::reading {
namespace {

/// The mark for cells such as 1,234 when nothing in their column shows it; 0 if nothing else does either.
char assumedDecimal(std::string_view example, const ColumnContext& context) {
    if (const std::optional<Spelling>& like = context.options.like;
        like && (like->decimal.empty() || like->decimal.front() == context.decimal))
        if (const auto own = like->columnDecimals.find(context.layout.name); own != like->columnDecimals.end())
            return own->second == "," ? ',' : '.';
    if (context.decimal != 0 || !context.options.format1)
        return context.decimal;
    // Semicolons are the habit of countries that write 1.234 for a thousand and more.
    return example.find(',') == std::string_view::npos && context.delimiter != ';' ? '.' : 0;
}

constexpr std::size_t dayFirst = 0;
constexpr std::size_t monthFirst = 1;
constexpr std::size_t yearFirst = 2;
constexpr std::array<std::string_view, dateOrders.size()> orderDescriptions{"day, month, year", "month, day, year",
                                                                            "year, month, day", "times of day"};

using Fits = std::array<std::int64_t, dateOrders.size()>;

/// The order that the first rows of the whole table show, or nothing if they show none or both.
std::string_view orderOfFile(const Layout& table) {
    std::set<std::string_view> shown;
    for (const KeptRow& row : table.sample)
        for (const std::string& cell : row.cells) {
            const DateReadings readings = readDate(cell);
            // Not 18.30.00 or 13/01/05, which may be a time or start with the year.
            const auto ways = std::ranges::count_if(readings.days, [](double day) { return !std::isnan(day); });
            for (const std::size_t order : {dayFirst, monthFirst})
                if (ways == 1 && !std::isnan(readings.days[order]))
                    shown.insert(dateOrders[order]);
        }
    return shown.size() == 1 ? *shown.begin() : "";
}

/// Of the orders that fit a column equally well, the one that the rest of the file or the training table has.
std::optional<std::size_t> borrowedOrder(const Fits& fits, const ColumnContext& context) {
    const std::int64_t best = std::ranges::max(fits);
    if (std::ranges::count(fits, best) == 1)
        return std::nullopt;
    std::string_view trained;
    std::set<std::string_view> habits;
    if (context.options.like)
        for (const auto& [name, order] : context.options.like->dateOrders) {
            habits.insert(order);
            if (name == context.layout.name)
                trained = order;
        }
    // One column says nothing about another that holds times, or in a table that is known to mix orders.
    const bool standsAlone = context.options.format1 || trained == "hms" || trained == "ymd" ||
                             (habits.contains("dmy") && habits.contains("mdy"));
    for (const std::string_view name : {standsAlone ? "" : orderOfFile(context.table), trained})
        if (const std::size_t order = std::ranges::find(dateOrders, name) - dateOrders.begin();
            order < fits.size() && fits[order] == best)
            return order;
    return std::nullopt;
}

double spanOf(std::span<const double> days) {
    double least = NAN;
    double most = NAN;
    for (const double day : days) {
        least = std::fmin(least, day);
        most = std::fmax(most, day);
    }
    return most - least;
}

/// Whether the signs are of more than one currency.
bool differ(const std::set<std::string_view>& signs) {
    static const std::map<std::string_view, std::string_view> symbols{
        {"US$", "$"}, {"USD", "$"}, {"EUR", "€"}, {"GBP", "£"}};
    std::set<std::string_view> currencies;
    for (const std::string_view sign : signs)
        currencies.insert(symbols.contains(sign) ? symbols.at(sign) : sign);
    return currencies.size() > 1;
}

} // namespace

std::string ColumnContext::subject() const {
    return concat("Column ", inQuotes(layout.name));
}

std::string ColumnContext::cell(const TextCells& cells, std::size_t entry) const {
    return concat(inQuotes(cells.entries[entry]), " in row ", formatCount(rowNumbers[cells.firstRow(entry)]));
}

std::string ColumnContext::setting(ColumnKind kind) const {
    return concat("data.kinds = { \"", layout.name, "\" = \"", kindName(kind), "\" }");
}

Values readNumbers(const TextCells& cells, const ColumnContext& context) {
    Values values;
    std::vector<double> withComma;
    DecimalVotes votes;
    std::set<std::string_view> signs;
    std::optional<std::size_t> ambiguous;
    for (std::size_t entry = 0; entry < cells.entries.size(); ++entry) {
        const NumberReadings readings = readNumber(cells.entries[entry]);
        values.ofEntry.push_back(readings.withPoint);
        withComma.push_back(readings.withComma);
        votes.add(readings);
        if (readings.isNumber() && !readings.sign.empty())
            signs.insert(readings.sign);
        if (!ambiguous && readings.isAmbiguous())
            ambiguous = entry;
    }
    char decimal = context.options.decimal.empty() ? votes.winner() : context.decimal;
    if (decimal == 0 && (ambiguous || votes.point > 0)) {
        const std::size_t example = ambiguous.value_or(0);
        decimal = assumedDecimal(cells.entries[example], context);
        if (decimal == 0)
            values.doubt = concat(context.subject(), " has ", context.cell(cells, example),
                                  ", and the file does not show whether that mark is a decimal one or separates "
                                  R"(thousands. Set data.decimal to "." or ",".)");
    }
    if (decimal != 0 && (ambiguous || (context.delimiter != 0 && votes.point > 0) || votes.comma > 0))
        values.spelling = {decimal};
    if (decimal == ',')
        values.ofEntry = std::move(withComma);
    if (ambiguous && context.options.decimal.empty())
        if (const char other = decimal == ',' ? '.' : ','; cells.entries[*ambiguous].find(other) != std::string::npos)
            values.notes.push_back(concat(context.subject(), " separates thousands: ", context.cell(cells, *ambiguous),
                                          " is ", numberText(values.ofEntry[*ambiguous]),
                                          ". If that is wrong, set data.decimal = \"", other, "\"."));
    if (decimal == ',' && context.decimal != ',')
        values.notes.push_back(concat(context.subject(), " has decimal commas."));
    if (signs.erase("%") > 0)
        values.notes.push_back(concat(context.subject(), " has percentages, which were divided by 100."));
    const std::string amounts =
        concat(context.subject(), " has amounts in ", listed(std::vector<std::string>(signs.begin(), signs.end())));
    if (differ(signs) && !context.options.format1 && !context.options.kinds.contains(context.layout.name))
        values.doubt = concat(amounts, ". Convert them to one currency or, to take the numbers as they are, set ",
                              context.setting(ColumnKind::Number), '.');
    if (!signs.empty())
        values.notes.push_back(amounts + (differ(signs) ? ", which were not converted to one currency." : "."));
    return values;
}

Values readDates(const TextCells& cells, bool forced, const ColumnContext& context) {
    std::array<std::vector<double>, dateOrders.size()> days;
    Fits fits{};
    std::optional<std::size_t> ambiguous;
    std::optional<std::size_t> numbered;
    bool mayBeTimes = false;
    for (std::size_t entry = 0; entry < cells.entries.size(); ++entry) {
        DateReadings readings = readDate(cells.entries[entry]);
        if (forced && !readings.isDate()) {
            readings.days.fill(numberAsDate(plainNumber(cells.entries[entry], context.decimal == ',' ? ',' : '.')));
            numbered = readings.isDate() ? numbered.value_or(entry) : numbered;
        }
        for (std::size_t order = 0; order < days.size(); ++order) {
            days[order].push_back(readings.days[order]);
            fits[order] += std::isnan(readings.days[order]) ? 0 : cells.counts[entry];
        }
        mayBeTimes = mayBeTimes || std::islessgreater(readings.days[dayFirst], readings.days.back());
        if (!ambiguous && std::islessgreater(readings.days[dayFirst], readings.days[monthFirst]))
            ambiguous = entry;
    }
    Values values;
    std::size_t order = std::ranges::max_element(fits) - fits.begin();
    const bool needsOrder = mayBeTimes || std::ranges::min(fits) < fits[order];
    const std::string& wanted = context.options.dateOrder;
    if (!wanted.empty() && dateOrders[order] != "hms") {
        order = std::ranges::find(dateOrders, wanted) - dateOrders.begin();
    } else if (const auto borrowed = needsOrder ? borrowedOrder(fits, context) : std::nullopt) {
        order = *borrowed;
        values.notes.push_back(concat(context.subject(), " was read as ", orderDescriptions[order], '.'));
    } else if (needsOrder && order != yearFirst && fits[yearFirst] == fits[order] && cells.entries.size() > 12 &&
               !context.options.format1 && spanOf(days[yearFirst]) * 4 < spanOf(days[order])) {
        // Years taken for days scatter a few months over decades.
        values.doubt = concat(context.subject(), " has ", context.cell(cells, 0),
                              ", and no date there shows whether the year comes first or last. "
                              R"(Set data.date_order to "ymd", "dmy" or "mdy".)");
    } else if (ambiguous && order == dayFirst && fits[dayFirst] == fits[monthFirst]) {
        values.doubt = concat(context.subject(), " has ", context.cell(cells, *ambiguous),
                              ", and no date there shows whether the day or the month comes first. "
                              R"(Set data.date_order to "dmy" or "mdy".)");
    } else if (needsOrder) {
        values.notes.push_back(concat(context.subject(), " was read as ", orderDescriptions[order], '.'));
    }
    // Dates such as 01/01/2024 read the same either way, and so show no order.
    if (needsOrder && (!wanted.empty() || fits[dayFirst] != fits[monthFirst] || ambiguous || order >= yearFirst))
        values.spelling = dateOrders[order];
    if (numbered)
        values.notes.push_back(
            concat(context.subject(), " has dates stored as numbers, such as ", context.cell(cells, *numbered), '.'));
    values.ofEntry = std::move(days[order]);
    return values;
}

} // namespace cairn::reading
