#include "widgets/runs/sweep_page.h"

#include "core/analysis/sweep_ties.h"
#include "core/base/lists.h"
#include "core/experiment/ending.h"
#include "core/run/sweep/queue.h"
#include "widgets/base/banner.h"
#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/base/table_view.h"
#include "widgets/base/theme.h"
#include "widgets/plots/plot.h"

#include <QComboBox>
#include <QRegularExpression>
#include <QSplitter>

namespace cairn {
namespace {

QString valueIn(const std::string& assignment) {
    return qs(assignment).section('=', 1).simplified();
}

/// The one number in which the texts differ, as in Adam(lr=0.1) and Adam(lr=0.01); empty if there is no such number.
std::vector<double> varyingNumbers(const QStringList& texts) {
    const QRegularExpression number(R"(-?\d+\.?\d*(e[-+]?\d+)?)");
    std::map<int, std::vector<double>> byPlace;
    for (const QString& text : texts) {
        if (QString(text).remove(number) != QString(texts[0]).remove(number))
            return {};
        int place = 0;
        for (const QRegularExpressionMatch& found : number.globalMatch(text))
            byPlace[place++].push_back(found.captured().toDouble());
    }
    std::erase_if(byPlace,
                  [](const auto& entry) { return std::ranges::min(entry.second) == std::ranges::max(entry.second); });
    return byPlace.size() == 1 && std::ssize(byPlace.begin()->second) == texts.size() ? byPlace.begin()->second
                                                                                      : std::vector<double>();
}

} // namespace

SweepPage::SweepPage()
    : m_title(heading()),
      m_summary(caption()),
      m_proceed(button(tr("Continue"), tr("Train the runs that are left."), this, [this] { train(); })),
      m_open(emphasised(button(tr("Open its best run"), {}, this, [this] { emit runRequested(chosenRun()); }))),
      m_status(new Banner),
      m_failures(new Banner(false)),
      m_verdict(paragraph()),
      m_table(new TableView(tr("Leaderboard"))),
      m_setting(choice(tr("Score against"), {}, this, [this](int) { showScores(); })),
      m_plot(new Plot(tr("Score against a setting"))) {
    m_setting->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    QWidget* lower =
        holding(column({row({new QLabel(tr("Score against")), m_setting, Spring(), m_open}), {m_plot, 1}}));
    setLayout(column({row({m_title, {m_summary, 1}, m_proceed}),
                      m_status,
                      m_failures,
                      m_verdict,
                      {splitter(Qt::Vertical, {{m_table, 2}, {lower, 3}}), 1}},
                     12));
    m_status->watch(m_queue);
    m_status->watch(m_reading);
    m_status->watch(m_ties);
    connect(m_table, &TableView::rowChosen, this,
            [this](int row) { m_open->setEnabled(!m_board.standings[row].bestRun.empty()); });
    connect(&m_queue, &Job::ended, this, &SweepPage::reread);
    connect(&m_timer, &QTimer::timeout, this, [this] {
        if (isVisible() && m_board.unfinished > 0 && !m_reading.isBusy())
            reread();
    });
    m_timer.start(600);
}

void SweepPage::showSweep(const Path& folder) {
    m_folder = folder;
    m_title->setText(qs(folder.filename()));
    m_setting->clear();
    m_ties.cancel();
    m_board = {};
    showBoard();
    reread();
}

void SweepPage::train() {
    m_queue.start(
        tr("Training %1…").arg(qs(m_folder.filename())),
        [folder = m_folder](const Progress& progress) {
            trainAllTrials(Sweep::open(folder), 0, progress);
            return true;
        },
        [](bool) {});
    m_proceed->hide();
}

Path SweepPage::chosenRun() const {
    return m_table->currentRow() < 0 ? Path() : m_board.standings[m_table->currentRow()].bestRun;
}

void SweepPage::reread() {
    m_reading.start(
        {}, [folder = m_folder](const Progress& progress) { return readLeaderboard(Sweep::open(folder), progress); },
        [this](Leaderboard board) {
            m_board = std::move(board);
            showBoard();
            if (m_board.unfinished == 0)
                findTies();
        });
}

void SweepPage::findTies() {
    m_ties.start(
        tr("Telling the settings apart…"),
        [board = m_board](const Progress& progress) mutable {
            markTies(board, progress);
            return board;
        },
        [this](Leaderboard board) {
            m_board = std::move(board);
            showBoard();
        });
}

void SweepPage::showBoard() {
    const auto shown = [this](double score) {
        return std::isnan(score) ? QString("–") : qs(formatMonitored(score, m_board.monitor));
    };
    QStringList keys;
    std::vector<std::vector<Cell>> cells;
    std::vector<std::string> failures;
    if (!m_board.whyUnranked.empty())
        failures.push_back(m_board.whyUnranked);
    extend(failures, m_board.caveats);
    std::int64_t runs = 0;
    for (const Standing& standing : m_board.standings) {
        const bool isAhead = m_board.whyUnranked.empty() && (cells.empty() || standing.isTied == true);
        std::vector<Cell>& row =
            cells.emplace_back(std::vector<Cell>{{shown(standing.mean), isAhead ? colours::good : QColor()},
                                                 !standing.isTied   ? QString()
                                                 : *standing.isTied ? tr("tied")
                                                                    : tr("worse"),
                                                 "± " + shown(standing.deviation),
                                                 tr("%1 of %2").arg(standing.scored).arg(standing.trials.size())});
        for (const std::string& assignment : standing.variant) {
            row.emplace_back(valueIn(assignment));
            if (cells.size() == 1)
                keys << qs(assignment).section('=', 0, 0);
        }
        for (const TrialResult& trial : standing.trials)
            if (!trial.failure.empty())
                failures.push_back(concat("Run ", trial.summary.path.filename().string(), ": ", trial.failure));
        runs += std::ssize(standing.trials);
    }
    const int selected = std::max(0, m_table->currentRow());
    m_open->setEnabled(false);
    m_table->setRows(Rows::of(QStringList{tr("Mean best %1").arg(qs(monitorName(m_board.monitor))),
                                          tr("Against the first"), tr("Spread"), tr("Seeds")} +
                                  keys,
                              std::move(cells)));
    m_table->setCurrentIndex(m_table->model()->index(selected, 0));
    m_summary->setText(
        tr("%1 of %2 done").arg(countText(runs - m_board.unfinished), countText(runs, tr("%1 run"), tr("%1 runs"))));
    m_verdict->setText(qs(describeTies(m_board)));
    m_failures->say(Banner::Tone::Warning, linesText(failures));
    m_proceed->setVisible(m_board.unfinished > 0 && !m_queue.isBusy());
    if (m_setting->count() == 0 && runs > 0)
        m_setting->addItems(keys << "seed");
    showScores();
}

void SweepPage::showScores() {
    QStringList values;
    std::vector<double> scores;
    for (const Standing& standing : m_board.standings) {
        for (const TrialResult& trial : standing.trials) {
            if (trial.summary.best.epoch <= 0 || !trial.failure.empty())
                continue;
            const auto axis = static_cast<std::size_t>(m_setting->currentIndex());
            values << (axis < standing.variant.size() ? valueIn(standing.variant[axis]) : QString::number(trial.seed));
            scores.push_back(trial.summary.best.value);
        }
    }
    Chart chart{m_setting->currentText(), tr("best %1").arg(qs(monitorName(m_board.monitor)))};
    std::vector<double> places = varyingNumbers(values);
    if (places.empty()) {
        chart.categories = values;
        chart.categories.sort();
        chart.categories.removeDuplicates();
        for (const QString& value : values)
            places.push_back(static_cast<double>(chart.categories.indexOf(value)));
    } else {
        chart.logX = std::ranges::min(places) > 0 && std::ranges::max(places) > 30 * std::ranges::min(places);
    }
    std::map<double, std::pair<double, double>> sums;
    for (std::size_t i = 0; i < places.size(); ++i)
        sums[places[i]] = {sums[places[i]].first + scores[i], sums[places[i]].second + 1};
    auto means = std::make_shared<Trace>();
    for (const auto& [place, sum] : sums)
        means->append(place, sum.first / sum.second);
    chart.series = {{tr("mean"), colours::validation, means},
                    {tr("one run"), withAlpha(colours::fit, 0.7), traceOf(places, scores), Series::Style::Points, 1.6}};
    m_plot->setChart(std::move(chart));
}

} // namespace cairn
