#pragma once

#include <span>
#include <string>

namespace cairn::reading {

/// Whether one of these lower-case words stands alone in a name: "time" does in open_time, OpenTime and "Time (s)", but
/// not in overtime.
bool hasWord(const std::string& name, std::initializer_list<const char*> words);

/// id, customer_id, PassengerId, PID; but not paid or humid.
bool isIdentifierName(const std::string& name);

/// date, sale_date, StartDate; but not update.
bool isDateName(const std::string& name);

/// hour, Mo Sold, total_price: something counted or measured, so that a zero in front of it is only padding.
bool isQuantityName(const std::string& name);

/// zip, dept_code, StateFIPS.
bool isCodeName(const std::string& name);

/// Whether a column of numbers only tells the rows apart. Being all different is not enough, since prices and years
/// often are: it has to be named as an identifier, or to count the rows from 0 or 1.
bool identifiesRows(std::span<const double> numbers, const std::string& name, std::size_t columnCount);

} // namespace cairn::reading
