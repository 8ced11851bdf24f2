#include "core/data/reading/workbook_source.h"

#include "core/data/reading/cells.h"
#include "core/data/reading/date_cell.h"
#include "core/data/reading/merged_cells.h"
#include "core/data/reading/xml_archive.h"

#include <QDateTime>
#include <QRegularExpression>
#include <QXmlStreamReader>

namespace cairn::reading {
namespace {

struct Sheet {
    std::string name;
    std::string part;
    bool hidden = false;
    /// Whether a formula's saved 0 stands for a result that was never worked out.
    bool hasMockResults = false;
};

QString attribute(const QXmlStreamReader& xml, QStringView name) {
    // By local name, since strict and transitional workbooks use different namespaces.
    for (const QXmlStreamAttribute& candidate : xml.attributes())
        if (candidate.name() == name)
            return candidate.value().toString();
    return {};
}

bool isSet(const QString& flag) {
    return flag == u"1" || flag == u"true";
}

struct Content {
    QString text;
    bool hasFormula = false;
};

/// The value of a cell or of a shared string, without its guide to pronunciation.
Content contentOf(QXmlStreamReader& xml) {
    Content content;
    for (int depth = 1; depth > 0 && !xml.hasError();) {
        if (!xml.readNextStartElement()) {
            --depth;
        } else if (xml.name() == u"v" || xml.name() == u"t") {
            content.text += xml.readElementText();
        } else if (xml.name() == u"is" || xml.name() == u"r") {
            ++depth;
        } else {
            content.hasFormula = content.hasFormula || xml.name() == u"f";
            xml.skipCurrentElement();
        }
    }
    return content;
}

bool isBuiltInDateFormat(int id) {
    return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || id == 45 || id == 47 || (id >= 50 && id <= 58);
}

bool isDateFormat(QString code) {
    static const QRegularExpression duration(R"(\[(h+|m+|s+)\])", QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression literals(R"("[^"]*"|\[[^\]]*\]|[\\_*].)");
    static const QRegularExpression dateLetter("[ymdhs]", QRegularExpression::CaseInsensitiveOption);
    return !code.contains(duration) && code.remove(literals).contains(dateLetter);
}

/// Characters that XML cannot hold are written as _x000D_, and the underscore of such text itself as _x005F_.
QString unescaped(QString text) {
    for (qsizetype at = 0; (at = text.indexOf(u"_x", at)) >= 0 && at + 7 <= text.size(); ++at) {
        bool isHex = false;
        const ushort code = QStringView(text).sliced(at + 2, 4).toUShort(&isHex, 16);
        if (isHex && text[at + 6] == '_')
            text.replace(at, 7, QChar(code));
    }
    return text;
}

/// How a cell's number is shown.
struct Style {
    bool isDate = false;
    /// The width to which a format such as 00000 pads a code with zeros.
    qsizetype digits = 0;
};

/// Rows or cells of one sort that a scan came across.
struct Sightings {
    std::int64_t count = 0;
    std::string first;

    void add(const QString& place) {
        if (count++ == 0)
            first = place.toStdString();
    }
};

struct Findings {
    Sightings hiddenRows;
    Sightings unsavedFormulas;
    bool hasResults = false;
};

class Workbook {
public:
    Workbook(const Bytes& file, const TableOptions& options, const Progress& progress)
        : m_archive(file), m_decimal(options.decimal == "," ? ',' : '.'), m_isFormat1(options.format1) {
        if (!m_archive.contains("xl/workbook.xml"))
            throw Error("It is a zip archive, but not an .xlsx workbook. Unpack it or, if it is a spreadsheet of "
                        "another kind, save it as .xlsx or CSV.");
        readSheets();
        readStyles();
        m_archive.scan("xl/sharedStrings.xml", [&](QXmlStreamReader& xml, double) {
            progress.check();
            if (xml.name() == u"si")
                m_strings.append(textCell(contentOf(xml).text));
            return true;
        });
    }

    const std::vector<Sheet>& sheets() const { return m_sheets; }

    MergedCells mergedCells(const Sheet& sheet) const {
        return m_isFormat1 ? MergedCells() : MergedCells(m_archive, sheet.part);
    }

    /// Programs that write formulas without working them out save a 0 for each, and ask for them to be done on loading.
    bool hasMockResults(const Sheet& sheet) const {
        if (m_isFormat1 || !m_asksToCalculate)
            return false;
        MergedCells none;
        return !scan(sheet, none, [](const Row& row) { return row.number < 200; }).hasResults;
    }

    Findings scan(const Sheet& sheet, MergedCells& merged, const RowVisitor& visit) const {
        Findings findings;
        std::int64_t number = 0;
        m_archive.scan(sheet.part, [&](QXmlStreamReader& xml, double fraction) {
            if (xml.name() != u"row")
                return true;
            const std::int64_t stated = attribute(xml, u"r").toInt();
            // Empty rows are not stored. One stands for the whole gap.
            if (stated > number + 1 && !visit({{}, stated - 1, fraction}))
                return false;
            number = std::max(stated, number + 1);
            const bool isHidden = isSet(attribute(xml, u"hidden"));
            std::vector<std::string> cells = readRow(xml, sheet, findings);
            if (isHidden && !cells.empty())
                findings.hiddenRows.add(QString::number(number));
            merged.fill(cells, number);
            std::vector<std::string_view> views(cells.size());
            std::ranges::transform(cells, views.begin(), withoutPadding);
            return xml.hasError() || visit({views, number, fraction});
        });
        return findings;
    }

    /// The most cells that any of the sheet's first rows fills.
    std::size_t breadth(const Sheet& sheet) const {
        std::size_t most = 0;
        MergedCells none;
        scan(sheet, none, [&](const Row& row) {
            most = std::max(most, filledCount(row.cells));
            return most < 2 && row.number < 1000;
        });
        return most;
    }

private:
    void readSheets() {
        std::map<QString, std::string> parts;
        m_archive.scan("xl/_rels/workbook.xml.rels", [&](QXmlStreamReader& xml, double) {
            const QString target = attribute(xml, u"Target");
            parts[attribute(xml, u"Id")] = (target.startsWith('/') ? target.mid(1) : "xl/" + target).toStdString();
            return true;
        });
        m_archive.scan("xl/workbook.xml", [&](QXmlStreamReader& xml, double) {
            if (xml.name() == u"sheet")
                m_sheets.push_back({attribute(xml, u"name").toStdString(), parts[attribute(xml, u"id")],
                                    attribute(xml, u"state").contains(u"hidden", Qt::CaseInsensitive)});
            // Old Macs count days from 1904.
            if (isSet(attribute(xml, u"date1904")))
                m_epoch = spreadsheetEpoch - 1462;
            m_asksToCalculate = m_asksToCalculate || isSet(attribute(xml, u"fullCalcOnLoad"));
            return true;
        });
    }

    void readStyles() {
        std::map<int, Style> customFormats;
        m_archive.scan("xl/styles.xml", [&](QXmlStreamReader& xml, double) {
            if (xml.name() == u"numFmt") {
                const QString code = attribute(xml, u"formatCode");
                const bool pads = !m_isFormat1 && code.count('0') == code.size();
                customFormats[attribute(xml, u"numFmtId").toInt()] = {isDateFormat(code), pads ? code.size() : 0};
            }
            if (xml.name() != u"cellXfs")
                return true;
            for (; xml.readNextStartElement(); xml.skipCurrentElement()) {
                const int id = attribute(xml, u"numFmtId").toInt();
                m_styles.push_back(customFormats.contains(id) ? customFormats[id] : Style{isBuiltInDateFormat(id)});
            }
            return false;
        });
    }

    std::vector<std::string> readRow(QXmlStreamReader& xml, const Sheet& sheet, Findings& findings) const {
        std::vector<std::string> cells;
        std::size_t column = 0;
        for (; xml.readNextStartElement(); ++column) {
            const QXmlStreamAttributes attributes = xml.attributes();
            const QStringView reference = attributes.value(QLatin1String("r"));
            const QStringView type = attributes.value(QLatin1String("t"));
            if (!reference.isEmpty())
                column = columnOf(reference);
            const auto [value, hasFormula] = contentOf(xml);
            // A formula that gives text may well give none.
            if (hasFormula && (value.isEmpty() ? type != u"str" : sheet.hasMockResults && value == u"0")) {
                findings.unsavedFormulas.add(reference.toString());
                continue;
            }
            findings.hasResults = findings.hasResults || (hasFormula && value != u"0");
            if (std::string text = cell(value, type, attributes.value(QLatin1String("s")).toUInt()); !text.empty()) {
                cells.resize(std::max(cells.size(), column + 1));
                cells[column] = std::move(text);
            }
        }
        return cells;
    }

    std::string cell(const QString& value, QStringView type, std::size_t styleIndex) const {
        if (value.isEmpty())
            return {};
        if (type == u"s") {
            if (value.toUInt() >= m_strings.size())
                throw Error("The workbook is damaged: a cell refers to text that is not there. Save it again.");
            return std::string(m_strings[value.toUInt()]);
        }
        if (type == u"b")
            return value == u"0" ? "FALSE" : "TRUE";
        bool isNumber = false;
        const double number = type.isEmpty() || type == u"n" ? value.toDouble(&isNumber) : 0;
        if (!isNumber)
            return textCell(value);
        const Style style = styleIndex < m_styles.size() ? m_styles[styleIndex] : Style();
        if (style.digits > 1 && number >= 0 && number == std::trunc(number))
            return QString::fromStdString(numberText(number)).rightJustified(style.digits, '0').toStdString();
        return style.isDate && number >= 0 && number < 2.9e6 ? dateCell(number) : numberCell(number);
    }

    std::string textCell(const QString& text) const { return (m_isFormat1 ? text : unescaped(text)).toStdString(); }

    std::string dateCell(double serial) const {
        // Spreadsheets count a 29 February 1900, which there never was.
        if (!m_isFormat1 && m_epoch == spreadsheetEpoch && serial >= 1 && serial < 60)
            ++serial;
        const auto moment = QDateTime::fromMSecsSinceEpoch(std::llround((serial - m_epoch) * 86'400'000), Qt::UTC);
        QString format = serial < 1 ? "HH:mm:ss" : "yyyy-MM-dd HH:mm:ss";
        if (moment.time().msec() != 0)
            format += ".zzz";
        return moment.toString(serial >= 1 && serial == std::trunc(serial) ? "yyyy-MM-dd" : format).toStdString();
    }

    std::string numberCell(double number) const {
        std::string text = numberText(number);
        if (const std::size_t point = text.find('.'); point != std::string::npos) {
            text[point] = m_decimal;
            // A stored 1.234 is in no doubt, and as 1.2340 it cannot pass for thousands.
            if (text.size() == point + 4)
                text.push_back('0');
        }
        return text;
    }

    XmlArchive m_archive;
    char m_decimal;
    bool m_isFormat1;
    bool m_asksToCalculate = false;
    double m_epoch = spreadsheetEpoch;
    std::vector<Sheet> m_sheets;
    std::vector<Style> m_styles;
    PackedTexts m_strings;
};

Sheet namedSheet(const Workbook& workbook, const std::string& wanted) {
    std::vector<std::string> names;
    for (const Sheet& sheet : workbook.sheets()) {
        if (sheet.name == wanted)
            return sheet;
        names.push_back(sheet.name);
    }
    const std::size_t position = QString::fromStdString(wanted).toUInt();
    if (position == 0 || position > names.size())
        throw Error("data.sheet is ", inQuotes(wanted), ", but there is no such sheet. ", suggestion(wanted, names));
    return workbook.sheets()[position - 1];
}

Sheet likeliestSheet(const Workbook& workbook, Notes& notes) {
    std::vector<Sheet> filled;
    std::size_t tables = 0;
    for (const Sheet& sheet : workbook.sheets()) {
        // A sheet with one column is more often a cover page than the data, so it goes behind the others.
        const std::size_t breadth = workbook.breadth(sheet);
        if (breadth > 1 && !sheet.hidden)
            filled.insert(filled.begin() + static_cast<std::ptrdiff_t>(tables++), sheet);
        else if (breadth > 0)
            filled.push_back(sheet);
    }
    if (filled.empty())
        throw Error("Every sheet of the workbook is empty.");
    std::vector<std::string> others;
    for (const Sheet& sheet : std::span(filled).subspan(1))
        others.push_back(inQuotes(sheet.name));
    if (!others.empty())
        notes.push_back(concat("Read the sheet ", inQuotes(filled.front().name), ", and not ", listed(others),
                               ". Set data.sheet to read another."));
    return filled.front();
}

Notes describe(const Findings& findings, const MergedCells& merged) {
    Notes notes;
    if (const auto& [count, first] = findings.unsavedFormulas; count > 0)
        notes.push_back(concat("Read ", counted(count, "formula"), " with no saved value as missing",
                               first.empty() ? "" : ", from cell " + first,
                               ". To get the values, open the workbook in a spreadsheet program, recalculate it and "
                               "save it."));
    if (merged.filled() > 0)
        notes.push_back(concat("Filled ", counted(merged.filled(), "merged cell"), " with the value shown there."));
    if (const auto& [count, first] = findings.hiddenRows; count > 0)
        notes.push_back(concat("Read ", counted(count, "hidden row"), ", from row ", first,
                               ", like any other. To leave rows out, delete them."));
    return notes;
}

} // namespace

RowSource workbookSource(const Bytes& file, const TableOptions& options, const Progress& progress, Notes& notes) {
    const auto workbook = std::make_shared<const Workbook>(file, options, progress);
    Sheet sheet = options.sheet.empty() ? likeliestSheet(*workbook, notes) : namedSheet(*workbook, options.sheet);
    sheet.hasMockResults = workbook->hasMockResults(sheet);
    const auto settled = std::make_shared<Notes>();
    const auto scan = [=, ranges = workbook->mergedCells(sheet)](const RowVisitor& visit) {
        MergedCells merged = ranges;
        const Findings findings = workbook->scan(sheet, merged, visit);
        *settled = describe(findings, merged);
    };
    return {.scan = scan, .notes = settled};
}

std::string_view asTyped(std::string_view cell) {
    const std::size_t mark = cell.find_first_not_of("-0123456789");
    const bool isPadded = mark != std::string_view::npos && mark + 5 == cell.size() && cell.ends_with('0') &&
                          (cell[mark] == '.' || cell[mark] == ',') && isValue(cell);
    return cell.substr(0, cell.size() - (isPadded ? 1 : 0));
}

} // namespace cairn::reading
