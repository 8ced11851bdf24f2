#include "core/data/splitting/split_choice.h"

#include "core/data/splitting/copies.h"

namespace cairn {
namespace {

using Kind = SplitRule::Kind;

SplitRule adviceFor(const SplitChoice& found, bool hasClasses) {
    const std::optional<Subjects>& subjects = found.subjects;
    // Shops over the years are forecast. Patients are not, where each is known by heart or has a calendar of their own.
    if (subjects && (!found.timeLine || subjects->settleTarget ||
                     (subjects->areIndividuals && found.timeLine->order != TimeLine::Order::Sorted)))
        return {Kind::Group, subjects->column};
    if (found.timeLine)
        return {Kind::Time, found.timeLine->column};
    return {hasClasses ? Kind::Class : Kind::Random};
}

void requireSuitable(const SplitRule& rule, const LabelledRows& rows) {
    if (rule.kind == Kind::Class && rows.classes == 0)
        throw Error("The rows cannot be split by class, because the target is a number. Change data.split_by.");
    if (rule.column.empty())
        return;
    const Part& part = rows.selection.part;
    if (!part.table)
        throw Error("data.split_by names a column, but ", part.name, " holds images. Use \"class\" or \"random\".");
    const Column& column = requireColumn(part, rule.column, "data.split_by");
    if (&column == rows.target)
        throw Error("The rows cannot be split by their own target, ", inQuotes(column.name), ". Change data.split_by.");
    if (rule.kind == Kind::Time && column.kind != ColumnKind::Date && column.kind != ColumnKind::Number)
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
        const std::int64_t undated = findColumn(*rows.selection.part.table, rule.column)->missing;
        return concat("Split in time by ", inQuotes(rule.column), why, ": validation comes after fit, and test last.",
                      undated > 0 ? concat(" Counted as the earliest: ", counted(undated, "row"), " without it.") : "");
    }
    if (rule.kind == Kind::Group)
        return concat("Split by ", inQuotes(rule.column), why, ": the rows of each stay together, and it is no input.");
    return concat(
        rule.kind == Kind::Class ? "Split by class, so that each part has its share of each." : "Split at random.",
        choice.keepsCopiesTogether ? concat(" Copies of a row stay together: ", formatCount(choice.copies), " of the ",
                                            counted(rows.count(), "row"), " repeat an earlier one.")
        : rule == choice.advised && rows.target && choice.copies == 0
            ? " No date orders the rows, and no subject has several."
            : "");
}

} // namespace

SplitChoice chooseSplit(LabelledRows& rows, const DataSpec& spec) {
    SplitChoice choice;
    if (rows.target) {
        choice.timeLine = findTimeLine(rows);
        choice.subjects = findSubjects(rows);
    }
    choice.advised = adviceFor(choice, rows.classes > 0);
    choice.rule = spec.splitBy.kind == Kind::Auto ? choice.advised : spec.splitBy;
    requireSuitable(choice.rule, rows);
    if (choice.rule.column.empty()) {
        Units identical = identicalRows(rows);
        const bool hasCopies = areCopies(identical, rows);
        choice.keepsCopiesTogether = spec.copiesTogether.value_or(hasCopies && spec.splitBy.kind != Kind::Random);
        choice.copies = hasCopies || choice.keepsCopiesTogether ? identical.repeats() : 0;
        if (choice.keepsCopiesTogether)
            rows.selection.units = std::move(identical.ofRow);
    }
    assignUnits(rows.selection, choice.rule);
    choice.reason = reasonFor(choice, rows);
    return choice;
}

void assignUnits(Selection& selection, const SplitRule& rule) {
    const Column* const column = rule.column.empty() ? nullptr : findColumn(*selection.part.table, rule.column);
    if (!column)
        return;
    selection.inTime = rule.kind == Kind::Time && !column->numbers.empty();
    selection.units =
        (selection.inTime ? unitsInOrder(*column, selection.rows) : unitsOfEqual(hashCells(*column, selection.rows)))
            .ofRow;
}

} // namespace cairn
