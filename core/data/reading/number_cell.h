#pragma once

#include <cmath>
#include <string_view>

namespace cairn::reading {

/// Digits with at most a sign, the decimal mark and an exponent. NaN for anything else, infinity included.
double plainNumber(std::string_view cell, char decimal);

/// What a cell is worth under each decimal mark; NaN where it is no number. 1,234 is a number under both.
struct NumberReadings {
    double withPoint = NAN;
    double withComma = NAN;
    /// The currency or percent sign that it carried.
    std::string_view sign;

    double with(char decimal) const { return decimal == ',' ? withComma : withPoint; }
    bool isNumber() const { return !std::isnan(withPoint) || !std::isnan(withComma); }
    bool isAmbiguous() const { return std::islessgreater(withPoint, withComma); }
};

/// Also takes thousands separators, currency signs, percentages (12% is 0.12) and accountants' negatives.
NumberReadings readNumber(std::string_view cell);

/// Counts the cells that make sense under one decimal mark only.
struct DecimalVotes {
    long point = 0;
    long comma = 0;

    void add(const NumberReadings& readings);
    /// 0 on a tie.
    char winner() const;
    /// 0 unless the other mark is rare. A few stray cells do not make a file one of mixed habits.
    char clearWinner() const;
};

} // namespace cairn::reading
