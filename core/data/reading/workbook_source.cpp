#include "core/data/reading/workbook_source.h"

#include "core/data/reading/cells.h"
#include "core/data/reading/date_cell.h"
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
};

QString attribute(const QXmlStreamReader& xml, QStringView name) {
    // By local name, since strict and transitional workbooks use different namespaces.
    for (const QXmlStreamAttribute& candidate : xml.attributes())
        if (candidate.name() == name)
            return candidate.value().toString();
    return {};
}

/// The value of a cell or of a shared string, without its formula and its guide to pronunciation.
QString valueText(QXmlStreamReader& xml) {
    QString text;
    for (int depth = 1; depth > 0 && !xml.hasError();) {
        if (!xml.readNextStartElement())
            --depth;
        else if (xml.name() == u"v" || xml.name() == u"t")
            text += xml.readElementText();
        else if (xml.name() == u"is" || xml.name() == u"r")
            ++depth;
        else
            xml.skipCurrentElement();
    }
    return text;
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

/// The column of a reference such as AB12, from 0.
std::size_t columnOf(const QString& reference) {
    std::size_t column = 0;
    for (const QChar letter : reference)
        if (letter >= 'A' && letter <= 'Z')
            column = std::min(column * 26 + (letter.unicode() - 'A') + 1, mostColumns + 1);
    return std::max<std::size_t>(column, 1) - 1;
}

class Workbook {
public:
    Workbook(const Bytes& file, char decimal, const Progress& progress) : m_archive(file), m_decimal(decimal) {
        if (!m_archive.contains("xl/workbook.xml"))
            throw Error("It is a zip archive, but not an .xlsx workbook. Unpack it or, if it is a spreadsheet of "
                        "another kind, save it as .xlsx or CSV.");
        readSheets();
        readStyles();
        m_archive.scan("xl/sharedStrings.xml", [&](QXmlStreamReader& xml, double) {
            progress.check();
            if (xml.name() == u"si")
                m_strings.append(valueText(xml).toStdString());
            return true;
        });
    }

    const std::vector<Sheet>& sheets() const { return m_sheets; }

    void scan(const Sheet& sheet, const RowVisitor& visit) const {
        std::int64_t number = 0;
        m_archive.scan(sheet.part, [&](QXmlStreamReader& xml, double fraction) {
            if (xml.name() != u"row")
                return true;
            const std::int64_t stated = attribute(xml, u"r").toInt();
            // Empty rows are not stored. One stands for the whole gap.
            if (stated > number + 1 && !visit({{}, stated - 1, fraction}))
                return false;
            number = std::max(stated, number + 1);
            const std::vector<std::string> cells = readRow(xml);
            std::vector<std::string_view> views(cells.size());
            std::ranges::transform(cells, views.begin(), withoutPadding);
            return xml.hasError() || visit({views, number, fraction});
        });
    }

    /// The most cells that any of the sheet's first rows fills.
    std::size_t breadth(const Sheet& sheet) const {
        std::size_t most = 0;
        scan(sheet, [&](const Row& row) {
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
            if (const QString flag = attribute(xml, u"date1904"); flag == u"1" || flag == u"true")
                m_epoch = spreadsheetEpoch - 1462;
            return true;
        });
    }

    void readStyles() {
        std::map<int, bool> customFormats;
        m_archive.scan("xl/styles.xml", [&](QXmlStreamReader& xml, double) {
            if (xml.name() == u"numFmt")
                customFormats[attribute(xml, u"numFmtId").toInt()] = isDateFormat(attribute(xml, u"formatCode"));
            if (xml.name() != u"cellXfs")
                return true;
            for (; xml.readNextStartElement(); xml.skipCurrentElement()) {
                const int id = attribute(xml, u"numFmtId").toInt();
                m_isDateStyle.push_back(customFormats.contains(id) ? customFormats[id] : isBuiltInDateFormat(id));
            }
            return false;
        });
    }

    std::vector<std::string> readRow(QXmlStreamReader& xml) const {
        std::vector<std::string> cells;
        std::size_t column = 0;
        for (; xml.readNextStartElement(); ++column) {
            if (const QString reference = attribute(xml, u"r"); !reference.isEmpty())
                column = columnOf(reference);
            if (std::string text = readCell(xml); !text.empty()) {
                cells.resize(std::max(cells.size(), column + 1));
                cells[column] = std::move(text);
            }
        }
        return cells;
    }

    std::string readCell(QXmlStreamReader& xml) const {
        const QString type = attribute(xml, u"t");
        const std::size_t style = attribute(xml, u"s").toUInt();
        const QString value = valueText(xml);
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
            return value.toStdString();
        const bool isDate = style < m_isDateStyle.size() && m_isDateStyle[style] && number >= 0 && number < 2.9e6;
        return isDate ? dateCell(number) : numberCell(number);
    }

    std::string dateCell(double serial) const {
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
    double m_epoch = spreadsheetEpoch;
    std::vector<Sheet> m_sheets;
    std::vector<bool> m_isDateStyle;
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

} // namespace

RowSource workbookSource(const Bytes& file, const TableOptions& options, const Progress& progress, Notes& notes) {
    const auto workbook = std::make_shared<const Workbook>(file, options.decimal == "," ? ',' : '.', progress);
    const Sheet sheet = options.sheet.empty() ? likeliestSheet(*workbook, notes) : namedSheet(*workbook, options.sheet);
    return {[workbook, sheet](const RowVisitor& visit) { workbook->scan(sheet, visit); }};
}

} // namespace cairn::reading
