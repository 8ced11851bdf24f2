#include "core/data/reading/column_values.h"

#include "core/base/text.h"
#include "core/data/reading/date_cell.h"
#include "core/data/reading/number_cell.h"

namespace cairn::reading {
namespace {

/// The mark for cells such as 1,234 when nothing in their column shows it; 0 if nothing else does either.
char assumedDecimal(std::string_view example, const ColumnContext& context) {
    if (context.decimal != 0)
        return context.decimal;
    // Semicolons are the habit of countries that write 1.234 for a thousand and more.
    return example.find(',') == std::string_view::npos && context.delimiter != ';' ? '.' : 0;
}

constexpr std::size_t dayFirst = 0;
constexpr std::size_t monthFirst = 1;
constexpr std::array<std::string_view, dateOrders.size()> orderDescriptions{"day, month, year", "month, day, year",
                                                                            "year, month, day", "times of day"};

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
    if (!signs.empty())
        values.notes.push_back(concat(context.subject(), " has amounts in ",
                                      listed(std::vector<std::string>(signs.begin(), signs.end())),
                                      signs.size() > 1 ? ", which were not converted to one currency." : "."));
    return values;
}

Values readDates(const TextCells& cells, bool forced, const ColumnContext& context) {
    std::array<std::vector<double>, dateOrders.size()> days;
    std::array<std::int64_t, dateOrders.size()> fits{};
    std::optional<std::size_t> ambiguous;
    std::optional<std::size_t> numbered;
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
        if (!ambiguous && std::islessgreater(readings.days[dayFirst], readings.days[monthFirst]))
            ambiguous = entry;
    }
    Values values;
    std::size_t order = std::ranges::max_element(fits) - fits.begin();
    const std::string& wanted = context.options.dateOrder;
    if (!wanted.empty() && dateOrders[order] != "hms") {
        order = std::ranges::find(dateOrders, wanted) - dateOrders.begin();
    } else if (ambiguous && order == dayFirst && fits[dayFirst] == fits[monthFirst]) {
        values.doubt = concat(context.subject(), " has ", context.cell(cells, *ambiguous),
                              ", and no date there shows whether the day or the month comes first. "
                              R"(Set data.date_order to "dmy" or "mdy".)");
    } else if (std::ranges::min(fits) < fits[order]) {
        values.notes.push_back(concat(context.subject(), " was read as ", orderDescriptions[order], '.'));
    }
    if (numbered)
        values.notes.push_back(
            concat(context.subject(), " has dates stored as numbers, such as ", context.cell(cells, *numbered), '.'));
    values.ofEntry = std::move(days[order]);
    return values;
}

} // namespace cairn::reading
