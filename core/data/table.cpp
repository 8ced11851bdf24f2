#include "core/data/table.h"

#include "core/base/lists.h"
#include "core/base/text.h"

#include <QDateTime>

#include <algorithm>
#include <array>
#include <cmath>

namespace cairn {
namespace {

constexpr std::array<std::string_view, 6> kindNames{"number", "category", "date", "identifier", "text", "empty"};

std::string dateText(double days) {
    const QDateTime moment = QDateTime::fromSecsSinceEpoch(std::llround(days * 86'400), Qt::UTC);
    if (moment.time() == QTime(0, 0))
        return moment.toString("yyyy-MM-dd").toStdString();
    // A time of day with no date is kept as a part of day 0.
    return moment.toString(days > 0 && days < 1 ? "HH:mm:ss" : "yyyy-MM-dd HH:mm:ss").toStdString();
}

} // namespace

std::string_view kindName(ColumnKind kind) {
    return kindNames.at(static_cast<std::size_t>(kind));
}

std::optional<ColumnKind> kindNamed(std::string_view name) {
    const auto* const found = std::ranges::find(kindNames, name);
    if (found == kindNames.end())
        return std::nullopt;
    return static_cast<ColumnKind>(found - kindNames.begin());
}

const Column* findColumn(const Table& table, std::string_view name) {
    const auto found = std::ranges::find(table.columns, name, &Column::name);
    return found == table.columns.end() ? nullptr : &*found;
}

const Column* findColumnLoosely(const Table& table, std::string_view name) {
    if (const Column* const exact = findColumn(table, name))
        return exact;
    const std::optional<std::size_t> position = findNameLoosely(mapped(table.columns, &Column::name), name);
    return position ? &table.columns[*position] : nullptr;
}

std::optional<std::size_t> findNameLoosely(std::span<const std::string> names, std::string_view name) {
    if (const auto exact = std::ranges::find(names, name); exact != names.end())
        return exact - names.begin();
    const std::vector<std::string> loose = mapped(names, looseName);
    const std::string wanted = looseName(name);
    if (std::ranges::count(loose, wanted) != 1)
        return std::nullopt;
    return std::ranges::find(loose, wanted) - loose.begin();
}

std::string looseName(std::string_view name) {
    QString text = QString::fromUtf8(name).normalized(QString::NormalizationForm_C).toCaseFolded();
    return text.removeIf([](QChar letter) { return letter.isSpace() || letter == '_'; }).toStdString();
}

bool isMissing(const Column& column, std::int64_t row) {
    switch (column.kind) {
    case ColumnKind::Number:
    case ColumnKind::Date:
        return !std::isfinite(column.numbers[row]);
    case ColumnKind::Category:
        return column.codes[row] < 0;
    default:
        return cellText(column, row).empty();
    }
}

std::string cellText(const Column& column, std::int64_t row) {
    switch (column.kind) {
    case ColumnKind::Number:
        return std::isnan(column.numbers[row]) ? "" : numberText(column.numbers[row]);
    case ColumnKind::Date:
        return std::isnan(column.numbers[row]) ? "" : dateText(column.numbers[row]);
    case ColumnKind::Category:
        return column.codes[row] < 0 ? "" : column.labels[column.codes[row]];
    case ColumnKind::Identifier:
    case ColumnKind::Text:
        return std::string(column.texts[row]);
    case ColumnKind::Empty:
        break;
    }
    return {};
}

std::string numberText(double value) {
    if (std::abs(value) < 1e18 && value == std::trunc(value))
        return std::to_string(static_cast<std::int64_t>(value));
    return formatExact(value);
}

} // namespace cairn
