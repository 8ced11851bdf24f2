#include "widgets/checkpoints/load_report_view.h"

#include "core/base/lists.h"
#include "widgets/base/banner.h"
#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/base/table_view.h"
#include "widgets/base/theme.h"

#include <QTabWidget>

namespace cairn {

namespace {

enum Tab { Keys, Evidence };

} // namespace

LoadReportView::LoadReportView()
    : m_verdict(named(new Banner(false), tr("Verdict"))),
      m_tabs(new QTabWidget),
      m_parts(new TableView(tr("How the file is read"))),
      m_evidence(new TableView(tr("Scores of the load"))),
      m_keys(new TableView(tr("Keys"))),
      m_notes(caption()) {
    m_notes->setWordWrap(true);
    m_parts->setSizeAdjustPolicy(QAbstractScrollArea::AdjustToContents);
    m_parts->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_parts->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(m_keys, &TableView::rowChosen, this, &LoadReportView::keyChosen);
    m_tabs->addTab(m_keys, tr("Keys"));
    m_tabs->addTab(holding(column({m_parts, {m_evidence, 1}})), tr("Evidence"));
    setLayout(column({m_verdict, {m_tabs, 1}, m_notes}));
}

void LoadReportView::setReport(const LoadReport& report) {
    using Tone = Banner::Tone;
    std::vector<std::string> verdict{report.verdict()};
    extend(verdict, report.diagnosis.warnings);
    if (report.keys.matches())
        extend(verdict, report.diagnosis.doubts);
    m_verdict->say(report.isShownRight()   ? Tone::Good
                   : report.isSound()      ? Tone::Note
                   : report.keys.matches() ? Tone::Warning
                                           : Tone::Error,
                   linesText(verdict));
    showKeys(report.keys);
    showEvidence(report);
    m_tabs->setTabEnabled(Tab::Evidence, report.evidence.has_value());
    m_tabs->setCurrentIndex(report.evidence && report.keys.matches() ? Tab::Evidence : Tab::Keys);
    m_notes->setText(linesText(report.notes));
}

void LoadReportView::showEvidence(const LoadReport& report) {
    m_parts->setRows(
        Rows::of({tr("Part"), tr("Is"), tr("Read as")}, mapped(report.diagnosis.parts, [](const InterpretedPart& part) {
                     const QColor colour = part.certainty == Certainty::Unknown ? colours::bad : QColor();
                     return std::vector<Cell>{qs(part.name), {qs(part.source()), colour}, qs(part.text)};
                 })));
    m_parts->setVisible(!report.diagnosis.parts.empty());
    if (!report.evidence)
        return m_evidence->setRows({});
    const std::vector<std::vector<std::string>> table = report.evidence->table();
    QStringList headings;
    for (const std::string& heading : table[0])
        headings << qs(heading);
    m_evidence->setRows(Rows::of(headings, mapped(std::span(table).subspan(1), [](const auto& line) {
                                     return mapped(line, [](const std::string& text) { return Cell(qs(text)); });
                                 })));
}

void LoadReportView::showKeys(const MatchReport& keys) {
    using Status = KeyMatch::Status;
    QStringList headings{tr("In the file"), tr("In the network"), tr("Outcome")};
    if (std::ranges::any_of(keys.rows, [](const KeyMatch& key) { return !key.place.empty(); }))
        headings << tr("Made at");
    m_keys->setRows({headings, std::ssize(keys.rows), [rows = keys.rows](std::int64_t row, int column) {
                         const KeyMatch& key = rows[row];
                         if (column == 3)
                             return Cell(qs(key.place));
                         if (column == 2) {
                             const bool isFine = key.loads() || key.status == Status::Defaulted;
                             return Cell((isFine ? "✓ " : "✗ ") + qs(key.statusText()),
                                         isFine ? colours::good : colours::bad);
                         }
                         const std::optional<Shape>& shape = column == 0 ? key.fileShape : key.networkShape;
                         return shape ? Cell(qs(key.key + "  " + (shape->empty() ? "[]" : formatOpenShape(*shape))))
                                      : Cell("–", colours::neutral);
                     }});
}

void LoadReportView::setProblem(const QString& problem, Banner::Tone tone) {
    m_verdict->say(tone, problem);
    m_keys->setRows({});
    m_tabs->setTabEnabled(Tab::Evidence, false);
    m_notes->clear();
}

} // namespace cairn
