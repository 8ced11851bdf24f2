#include "core/data/stored_spelling.h"

#include "core/base/value_lists.h"

namespace cairn {
namespace {

template <typename Item>
Value byColumn(const std::map<std::string, Item>& items) {
    Dict dict;
    for (const auto& [column, item] : items) {
        if constexpr (std::is_same_v<Item, std::string>)
            dict.entries.emplace_back(column, item);
        else
            dict.entries.emplace_back(column, listOf(item));
    }
    return dict;
}

template <typename Read>
auto byColumnIn(const Value& dict, Read read) {
    std::map<std::string, std::remove_cvref_t<std::invoke_result_t<Read, const Value&>>> items;
    for (const auto& [column, item] : dict.entries())
        items[column.text()] = std::invoke(read, item);
    return items;
}

} // namespace

Value toValue(const Spelling& spelling) {
    return Value::dict({{"decimal", spelling.decimal},
                        {"column_decimals", byColumn(spelling.columnDecimals)},
                        {"date_orders", byColumn(spelling.dateOrders)},
                        {"missing_codes", listOf(spelling.missingCodes)},
                        {"kept_labels", byColumn(spelling.keptLabels)},
                        {"kept_numbers", byColumn(spelling.keptNumbers)}});
}

Spelling spellingFrom(const Value& stored) {
    Spelling spelling;
    spelling.decimal = stored.at("decimal").text();
    spelling.columnDecimals = byColumnIn(stored.at("column_decimals"), &Value::text);
    spelling.dateOrders = byColumnIn(stored.at("date_orders"), &Value::text);
    spelling.missingCodes = numbersIn(stored.at("missing_codes"));
    spelling.keptLabels = byColumnIn(stored.at("kept_labels"), textsIn);
    spelling.keptNumbers = byColumnIn(stored.at("kept_numbers"), numbersIn);
    return spelling;
}

} // namespace cairn
