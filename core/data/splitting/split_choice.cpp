#include "core/data/splitting/split_choice.h"

#include "core/data/splitting/copies.h"
#include "core/data/splitting/moments.h"

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

using Kind = SplitRule::Kind;

/// Whether a common class first appears after the fit rows would end, as it does where a table was entered class by
/// class.
bool hidesClass(const TimeLine& line, const LabelledRows& rows, double fitShare) {
    if (rows.classes == 0)
        return false;
    const std::vector<double> moments = momentsOf(rows.selection, line.column).value();
    std::vector<double> firsts(rows.classes, INFINITY);
    std::vector<std::int64_t> counts(rows.classes);
    for (std::int64_t at = 0; at < rows.count(); ++at) {
        const auto label = static_cast<std::size_t>(rows.targets[at]);
        firsts[label] = std::fmin(firsts[label], moments[at]);
        ++counts[label];
    }
    double latest = -HUGE_VAL;
    for (std::size_t label = 0; label < counts.size(); ++label)
        latest = counts[label] * 3 * rows.classes >= rows.count() ? std::max(latest, firsts[label]) : latest;
    return static_cast<double>(std::ranges::count_if(moments, [&](double moment) { return moment < latest; })) >=
           fitShare * static_cast<double>(rows.count());
}

SplitRule adviceFor(const SplitChoice& found, const LabelledRows& rows) {
    const bool isInTime = found.timeLine && !hidesClass(*found.timeLine, rows, DataSpec().split[0]);
    const std::optional<Subjects>& subjects = found.subjects;
    // Shops over the years are forecast. Patients are not, where each is known by heart or has a calendar of their own.
    if (subjects && (!isInTime || subjects->settleTarget ||
                     (subjects->areIndividuals && found.timeLine->order != TimeLine::Order::Sorted)))
        return {Kind::Group, subjects->column};
    if (isInTime)
        return {Kind::Time, found.timeLine->column};
    return {rows.classes > 0 ? Kind::Class : Kind::Random};
}

void requireSuitable(const SplitRule& rule, const LabelledRows& rows) {
    if (rule.kind == Kind::Class && rows.classes == 0)
        throw Error("The rows cannot be split by class, because the target is a number. Change data.split_by.");
    if (rule.column.empty())
        return;
    const Part& part = rows.selection.part;
    if (!part.columns())
        throw Error("data.split_by names a column, but ", part.name, " holds images. Use \"class\" or \"random\".");
    if (rule.kind == Kind::Time && rule.column != rows.target->name && momentsOf(rows.selection, rule.column))
        return;
    const Column& column = requireColumn(part, rule.column, "data.split_by");
    if (column.name != rule.column)
        throw Error("data.split_by must spell the array as ", inQuotes(column.name), '.');
    if (&column == rows.target)
        throw Error("The rows cannot be split by their own target, ", inQuotes(column.name), ". Change data.split_by.");
    if (rule.kind == Kind::Time)
        throw Error("The rows cannot be split in time by ", inQuotes(column.name), ", which reads as ",
                    kindName(column.kind), ". Choose a column of dates or numbers.");
}

std::string whyAdvised(const SplitChoice& choice, std::int64_t rows) {
    if (choice.rule.kind == Kind::Time)
        return choice.timeLine->order == TimeLine::Order::Shuffled ? ", along which the target drifts"
                                                                   : ", which orders the rows";
    return concat(", whose ", formatCount(choice.subjects->count), " values share ", counted(rows, "row"));
}

std::string reasonFor(const SplitChoice& choice, const LabelledRows& rows) {
    const SplitRule& rule = choice.rule;
    const std::string why = !rule.column.empty() && rule == choice.advised ? whyAdvised(choice, rows.count()) : "";
    if (rule.kind == Kind::Time) {
        const Column* const column = findColumn(*rows.selection.part.columns(), rule.column);
        const std::int64_t undated = column ? column->missing : 0;
        return concat(
            "Split in time by ", inQuotes(rule.column), why, ": validation comes after fit, and test last.",
            undated > 0 ? concat(" Counted as the earliest: ", counted(undated, "row"), " without it.") : "",
            choice.idColumn.empty() ? "" : concat(' ', inQuotes(choice.idColumn), " is an id, so it is no input."));
    }
    if (rule.kind == Kind::Group)
        return concat("Split by ", inQuotes(rule.column), why, ": the rows of each stay together, and it is no input.");
    return concat(
        rule.kind == Kind::Class ? "Split by class, so that each part has its share of each." : "Split at random.",
        choice.keepsCopiesTogether ? concat(" Copies of a row stay together: ", formatCount(choice.copies), " of the ",
                                            counted(rows.count(), "row"), " repeat an earlier one.")
        : rule == choice.advised && rows.selection.part.table && choice.copies == 0 && !choice.timeLine
            ? " Cairn found no time line and no subject with several rows; if there is one, choose it."
            : "");
}

} // namespace

SplitChoice chooseSplit(LabelledRows& rows, const DataSpec& spec) {
    SplitChoice choice;
    if (rows.selection.part.table) {
        choice.timeLine = findTimeLine(rows);
        choice.subjects = findSubjects(rows);
    }
    choice.advised = adviceFor(choice, rows);
    choice.rule = spec.splitBy.kind == Kind::Auto ? choice.advised : spec.splitBy;
    requireSuitable(choice.rule, rows);
    if (choice.rule.column.empty()) {
        Units identical = identicalRows(rows);
        bool hasCopies = areCopies(identical, rows);
        // A column that is left out, such as a serial number, may be all that tells the copies apart.
        if (!hasCopies && std::erase_if(rows.inputs, [&](auto* column) {
                              return std::ranges::count(spec.ignore, column->name) > 0;
                          }) > 0) {
            identical = identicalRows(rows);
            hasCopies = areCopies(identical, rows);
        }
        choice.keepsCopiesTogether = spec.copiesTogether.value_or(hasCopies && spec.splitBy.kind != Kind::Random);
        choice.copies = hasCopies || choice.keepsCopiesTogether ? identical.repeats() : 0;
        if (choice.keepsCopiesTogether)
            rows.selection.units = std::move(identical.ofRow);
    }
    assignUnits(rows.selection, choice.rule);
    // A shop's name helps to forecast its sales, but a patient's number is no quantity.
    if (choice.rule.kind == Kind::Group)
        choice.idColumn = choice.rule.column;
    else if (choice.rule.kind == Kind::Time && choice.subjects &&
             findColumn(*rows.selection.part.columns(), choice.subjects->column)->kind == ColumnKind::Number)
        choice.idColumn = choice.subjects->column;
    choice.reason = reasonFor(choice, rows);
    return choice;
}

void assignUnits(Selection& selection, const SplitRule& rule) {
    if (const auto moments = rule.kind == Kind::Time ? momentsOf(selection, rule.column) : std::nullopt) {
        selection.units = unitsInOrder(*moments).ofRow;
        selection.inTime = true;
    } else if (const Column* column =
                   rule.kind == Kind::Group ? findColumn(*selection.part.columns(), rule.column) : nullptr) {
        selection.units = unitsOfEqual(hashCells(*column, selection.rows)).ofRow;
    }
}

} // namespace cairn
