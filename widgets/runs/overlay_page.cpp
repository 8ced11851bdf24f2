#include "widgets/runs/overlay_page.h"

#include "core/base/lists.h"
#include "core/experiment/ending.h"
#include "core/experiment/settings.h"
#include "core/network/python/reading/source.h"
#include "widgets/base/banner.h"
#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/base/table_view.h"
#include "widgets/base/theme.h"
#include "widgets/runs/curve_board.h"

#include <QCheckBox>
#include <QComboBox>
#include <QSplitter>

#include <set>

namespace cairn {
namespace {

std::vector<std::string> caveatsOf(const std::vector<RunSummary>& runs) {
    std::vector<std::string> caveats;
    std::set<std::string> validationRows;
    for (const RunSummary& run : runs) {
        addNew(caveats, run.caveats);
        if (!run.validationFingerprint.empty())
            validationRows.insert(run.validationFingerprint);
    }
    if (validationRows.size() > 1)
        caveats.insert(caveats.begin(),
                       OverlayPage::tr("These runs were validated on different rows, so their scores do not compare.")
                           .toStdString());
    return caveats;
}

} // namespace

OverlayPage::OverlayPage()
    : m_title(heading()),
      m_status(new Banner),
      m_measure(choice(tr("What to plot"), {tr("loss"), tr("accuracy")}, this, [this](int) { showCurves(); })),
      m_fit(new QCheckBox(tr("Fit, dashed"))),
      m_board(new CurveBoard(tr("epoch"), row({m_measure, m_fit}))),
      m_settings(new TableView(tr("Settings that differ"))) {
    setLayout(column({m_title, m_status, {splitter(Qt::Vertical, {{m_board, 5}, {m_settings, 2}}), 1}}, 12));
    connect(m_fit, &QCheckBox::toggled, this, &OverlayPage::showCurves);
    m_status->watch(m_reading);
}

OverlayPage::Loaded OverlayPage::load(const RunSummary& run) {
    const History history = readMetrics(RunFolder(run.path).metrics());
    auto seconds = std::make_shared<std::vector<double>>();
    for (const EpochMetrics& metrics : history)
        seconds->push_back((seconds->empty() ? 0 : seconds->back()) +
                           (std::isfinite(metrics.seconds) ? metrics.seconds : 0));
    return {run, RunCurves::of(history), seconds};
}

void OverlayPage::showRuns(const std::vector<RunSummary>& runs) {
    m_title->setText(countText(std::ssize(runs), tr("%1 run"), tr("%1 runs")));
    m_reading.start(
        tr("Reading the runs…"),
        [runs, known = m_runs](const Progress& progress) {
            std::pair<std::vector<Loaded>, std::vector<std::string>> read;
            auto& [loaded, problems] = read;
            for (const RunSummary& run : runs) {
                progress.update(std::ssize(loaded), std::ssize(runs));
                const auto same = std::ranges::find_if(known, [&](const Loaded& old) {
                    return old.summary.path == run.path && old.summary.epoch == run.epoch;
                });
                try {
                    loaded.push_back(same == known.end() ? load(run) : *same);
                    const QColor own(qs(run.label.colour));
                    loaded.back().colour = own.isValid() ? own : seriesColour(loaded.size() - 1);
                } catch (const Error& error) {
                    problems.emplace_back(error.what());
                }
            }
            return read;
        },
        [this](std::pair<std::vector<Loaded>, std::vector<std::string>> read) {
            if (m_runs.size() != read.first.size())
                m_fit->setChecked(read.first.size() <= 4);
            m_runs = std::move(read.first);
            extend(read.second, caveatsOf(mapped(m_runs, &Loaded::summary)));
            m_status->say(Banner::Tone::Warning, linesText(read.second));
            showCurves();
            showSettings();
        },
        Job::Urgency::Follow);
}

void OverlayPage::showCurves() {
    const bool isLoss = m_measure->currentIndex() == 0;
    std::vector<CurveBoard::Curve> curves;
    for (const Loaded& run : m_runs) {
        const RunCurves::Shared& validation = isLoss ? run.curves.validationLoss : run.curves.validationAccuracy;
        const auto seconds = validation->x.size() == run.seconds->size() ? run.seconds : nullptr;
        if (m_fit->isChecked())
            curves.push_back(
                {{{}, run.colour, isLoss ? run.curves.fitLoss : run.curves.fitAccuracy, Series::Style::Dashed, 0.75},
                 seconds});
        const auto best = std::ranges::find(validation->x, static_cast<double>(run.summary.best.epoch));
        curves.push_back(
            {{qs(run.summary.path.filename()), run.colour, validation},
             seconds,
             best == validation->x.end() ? std::nullopt : std::optional<std::size_t>(best - validation->x.begin())});
    }
    m_board->setCurves(std::move(curves), m_measure->currentText());
}

void OverlayPage::showSettings() {
    QStringList headings{tr("Run"), tr("Best"), tr("At epoch")};
    std::vector<std::vector<Cell>> cells = mapped(m_runs, [](const Loaded& run) -> std::vector<Cell> {
        return {{"■ " + qs(run.summary.path.filename()), run.colour},
                qs(formatMonitored(run.summary.best.value, run.summary.experiment.monitor)),
                countText(run.summary.best.epoch)};
    });
    for (const Setting& setting : settings()) {
        if (std::ranges::all_of(m_runs, [&](const Loaded& run) {
                return setting.get(run.summary.experiment) == setting.get(m_runs[0].summary.experiment);
            }))
            continue;
        headings << qs(setting.key);
        for (std::size_t i = 0; i < m_runs.size(); ++i) {
            const std::string value = settingText(m_runs[i].summary.experiment, setting.key);
            const QString text = qs(setting.key == "network" ? python::shortNetworkText(value) : value).simplified();
            cells[i].emplace_back(text.isEmpty() ? "–" : text);
        }
    }
    m_settings->setRows(Rows::of(headings, std::move(cells)));
}

} // namespace cairn
