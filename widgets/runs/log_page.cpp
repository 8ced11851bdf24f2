#include "widgets/runs/log_page.h"

#include "widgets/base/banner.h"
#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/base/theme.h"
#include "widgets/runs/curve_board.h"

#include <QListWidget>
#include <QSplitter>

namespace cairn {

struct LogPage::Reading {
    std::vector<CurveBoard::Curve> curves;
    std::optional<LoggedBest> best;
    std::vector<std::string> problems;
    std::int64_t abandoned = 0;
    /// The series to show at first: the losses, and the one with the best.
    QStringList chief;

    static Reading of(const ForeignLog& log) {
        Reading reading{.best = log.best(), .abandoned = log.abandoned()};
        for (const auto& [tag, series] : log.series()) {
            CurveBoard::Curve curve{
                {qs(tag), seriesColour(reading.curves.size()), traceOf(series.steps, series.values)}};
            auto seconds = std::make_shared<std::vector<double>>();
            for (const double time : series.seconds)
                seconds->push_back(std::max(seconds->empty() ? 0 : seconds->back(), time - series.seconds.front()));
            curve.seconds = std::isnan(series.seconds.front()) ? nullptr : seconds;
            if (reading.best && reading.best->tag == tag)
                curve.best = std::ranges::find(series.values, reading.best->value) - series.values.begin();
            if (curve.best || series.meaning.measure == Monitor::Loss)
                reading.chief << curve.series.name;
            reading.curves.push_back(std::move(curve));
        }
        for (const auto& [file, problem] : log.problems())
            reading.problems.push_back(concat(file.filename().string(), " is read only in part. ", problem));
        return reading;
    }
};

LogPage::LogPage()
    : m_title(heading()),
      m_best(caption()),
      m_status(new Banner),
      m_board(new CurveBoard(tr("step"), row({}))),
      m_tags(named(new QListWidget, tr("Series"))),
      m_checkpoints(named(new QListWidget, tr("Checkpoints"))) {
    m_checkpoints->setSelectionMode(QAbstractItemView::ExtendedSelection);
    QPushButton* inspect = button(tr("Inspect"), {}, this, [this] { emit inspectRequested(selectedFile(0)); });
    QPushButton* compare =
        button(tr("Compare two"), {}, this, [this] { emit compareRequested(selectedFile(0), selectedFile(1)); });
    const auto enable = [=, this] {
        inspect->setEnabled(m_checkpoints->selectedItems().size() == 1);
        compare->setEnabled(m_checkpoints->selectedItems().size() == 2);
    };
    enable();
    connect(m_checkpoints, &QListWidget::itemSelectionChanged, this, enable);
    connect(m_tags, &QListWidget::itemChanged, this, &LogPage::showCurves);
    QWidget* lists =
        holding(row({column({caption(tr("Series")), m_tags}),
                     column({caption(tr("Checkpoints")), m_checkpoints, row({inspect, compare, Spring()})})}));
    setLayout(
        column({row({m_title, {m_best, 1}}), m_status, {splitter(Qt::Vertical, {{m_board, 5}, {lists, 2}}), 1}}, 12));
    m_status->watch(m_job);
    connect(&m_timer, &QTimer::timeout, this, [this] {
        if (isVisible() && !m_job.isBusy())
            poll();
    });
}

Path LogPage::selectedFile(int index) const {
    return m_folder / m_checkpoints->selectedItems()[index]->text().toStdString();
}

void LogPage::follow(const Path& folder) {
    m_folder = folder;
    m_log = std::make_shared<ForeignLog>(folder);
    m_title->setText(qs(folder.filename()));
    m_tags->clear();
    take({});
    m_timer.start(400);
    poll();
}

void LogPage::poll() {
    m_job.start(
        {},
        [log = m_log](const Progress&) {
            return std::pair(log->update() ? std::optional(Reading::of(*log)) : std::nullopt, log->checkpoints());
        },
        [this](const std::pair<std::optional<Reading>, std::vector<Path>>& found) {
            if (found.first)
                take(*found.first);
            QStringList names;
            QStringList shown;
            for (const Path& file : found.second)
                names << qs(file.lexically_relative(m_folder));
            for (int row = 0; row < m_checkpoints->count(); ++row)
                shown << m_checkpoints->item(row)->text();
            if (names != shown) {
                m_checkpoints->clear();
                m_checkpoints->addItems(names);
            }
        });
}

void LogPage::take(const Reading& reading) {
    m_reading = std::make_shared<const Reading>(reading);
    for (int row = m_tags->count() - 1; row >= 0; --row)
        if (std::ranges::count(reading.curves, m_tags->item(row)->text(),
                               [](auto& curve) { return curve.series.name; }) == 0)
            delete m_tags->item(row);
    for (const CurveBoard::Curve& curve : reading.curves) {
        if (!m_tags->findItems(curve.series.name, Qt::MatchExactly).empty())
            continue;
        auto* item = new QListWidgetItem(curve.series.name);
        item->setCheckState(reading.chief.empty() || reading.chief.contains(curve.series.name) ? Qt::Checked
                                                                                               : Qt::Unchecked);
        m_tags->addItem(item);
    }
    m_best->setText(reading.best ? tr("★ Best %1: %2, at step %3")
                                       .arg(qs(reading.best->tag), scoreText(reading.best->value),
                                            countText(std::llround(reading.best->step)))
                                 : tr("No series looks like a validation score yet."));
    if (reading.problems.empty() && reading.abandoned > 0)
        m_status->say(Banner::Tone::Note,
                      tr("The script went back to an earlier step. Points that it abandoned are left out: %1.")
                          .arg(countText(reading.abandoned)));
    else
        m_status->say(Banner::Tone::Warning, linesText(reading.problems));
    showCurves();
}

void LogPage::showCurves() {
    std::vector<CurveBoard::Curve> chosen;
    for (const CurveBoard::Curve& curve : m_reading->curves) {
        if (m_tags->findItems(curve.series.name, Qt::MatchExactly).at(0)->checkState() != Qt::Checked)
            continue;
        chosen.push_back(curve);
        chosen.back().series.colour = seriesColour(chosen.size() - 1);
    }
    m_board->setCurves(std::move(chosen), tr("value"));
}

} // namespace cairn
