#include "widgets/checkpoints/load_report_view.h"

#include "core/analysis/trials.h"
#include "widgets/base/banner.h"
#include "widgets/base/building.h"
#include "widgets/base/strings.h"
#include "widgets/base/table_view.h"
#include "widgets/base/theme.h"

namespace cairn {

LoadReportView::LoadReportView()
    : m_verdict(named(new Banner(false), tr("Verdict"))), m_keys(new TableView(tr("Keys"))), m_notes(caption()) {
    m_notes->setWordWrap(true);
    setLayout(column({m_verdict, {m_keys, 1}, m_notes}));
}

void LoadReportView::setReport(const LoadReport& report) {
    using Status = KeyMatch::Status;
    std::vector<std::string> verdict = report.warnings;
    verdict.insert(verdict.begin(), report.verdict());
    if (report.isSound() && report.loaded)
        verdict.push_back(tr("On your data it scores %1.").arg(qs(describeScore(*report.loaded))).toStdString());
    m_verdict->say(report.isSound()        ? Banner::Tone::Good
                   : report.keys.matches() ? Banner::Tone::Warning
                                           : Banner::Tone::Error,
                   linesText(verdict));
    m_keys->setRows({{tr("In the file"), tr("In the network"), tr("Outcome")},
                     std::ssize(report.keys.rows),
                     [rows = report.keys.rows](std::int64_t row, int column) {
                         const KeyMatch& key = rows[row];
                         if (column == 2) {
                             const bool isFine = key.loads() || key.status == Status::Defaulted;
                             return Cell((isFine ? "✓ " : "✗ ") + qs(key.statusText()),
                                         isFine ? colours::good : colours::bad);
                         }
                         const std::optional<Shape>& shape = column == 0 ? key.fileShape : key.networkShape;
                         return shape ? Cell(qs(key.key + "  " + (shape->empty() ? "[]" : formatOpenShape(*shape))))
                                      : Cell("–", colours::neutral);
                     }});
    m_notes->setText(linesText(report.notes));
}

void LoadReportView::setProblem(const QString& problem) {
    m_verdict->say(Banner::Tone::Error, problem);
    m_keys->setRows({});
    m_notes->clear();
}

} // namespace cairn
