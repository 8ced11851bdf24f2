#include "widgets/train/run_chart.h"

#include "core/experiment/ending.h"
#include "widgets/base/card.h"
#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/base/theme.h"
#include "widgets/plots/plot.h"

namespace cairn {
namespace {

std::vector<Mark> eventsOf(const RunView& run) {
    std::vector<Mark> marks;
    const auto rule = [&](std::int64_t epoch, const QColor& colour, const QString& text) {
        marks.push_back(
            {Mark::Shape::Rule, static_cast<double>(epoch), static_cast<double>(marks.size() % 4), colour, text});
    };
    if (run.origin.epoch > 0)
        rule(run.origin.epoch, colours::neutral,
             run.origin.kind == Origin::Kind::Python ? RunChart::tr("from Python") : RunChart::tr("branch"));
    for (const RateChange& change : run.rateChanges)
        rule(change.afterEpoch, colours::neutral, RunChart::tr("rate %1").arg(change.rate));
    if (run.state == RunSummary::State::Diverged)
        rule(std::llround(run.curves.fitLoss->x.back()), colours::bad, RunChart::tr("diverged"));
    return marks;
}

} // namespace

RunChart::RunChart()
    : m_plot(new Plot(tr("Training curves"))),
      m_best(
          new Card(colours::good, tr("The epoch with the best validation score so far. Its weights are in best.pt."))),
      m_latest(new Card(colours::latest, tr("The newest epoch. It is in latest.pt, with all that a resume needs."))) {
    setLayout(column({{m_plot, 1}, row({m_best, m_latest})}));
    clear();
}

void RunChart::clear() {
    m_plot->setChart({.xLabel = tr("epoch"), .yLabel = tr("loss"), .countsTo = 10});
    m_best->setTexts(tr("★ Best"), "–");
    m_latest->setTexts(tr("● Latest"), "–");
    m_best->setFootnote({});
    m_latest->setFootnote({});
}

void RunChart::showRun(const RunView& run, Measure measure, const std::vector<std::int64_t>& picked) {
    const bool isLoss = measure == Measure::Loss;
    const auto validationOf = [&](const RunCurves& curves) {
        return measure == Measure::Rate  ? curves.rate
               : measure == Measure::Auc ? curves.validationAuc
               : isLoss                  ? curves.validationLoss
                                         : curves.validationAccuracy;
    };
    Chart chart{.xLabel = tr("epoch"),
                .yLabel = measure == Measure::Rate  ? tr("learning rate")
                          : measure == Measure::Auc ? tr("AUC")
                          : isLoss                  ? tr("loss")
                                                    : tr("accuracy"),
                .marks = eventsOf(run),
                .countsTo = static_cast<double>(run.epoch),
                .skipsOpening = isLoss};
    // A run that will soon reach its end gets the whole axis from the start, so that the curve grows and does not
    // shrink.
    if (run.state == RunSummary::State::Training &&
        run.experiment.epochs <= std::max<std::int64_t>(2000, 4 * run.epoch) && !run.experiment.patience)
        chart.countsTo = static_cast<double>(run.experiment.epochs);
    if (run.parent)
        chart.series.push_back({qs(run.origin.source.filename()), withAlpha(colours::neutral, 0.7),
                                validationOf(*run.parent), Series::Style::Solid, 0.8});
    if (isLoss || measure == Measure::Accuracy)
        chart.series.push_back({tr("fit"), colours::fit, isLoss ? run.curves.fitLoss : run.curves.fitAccuracy});
    const std::shared_ptr<Trace> curve = validationOf(run.curves);
    chart.series.push_back(
        {measure == Measure::Rate ? tr("learning rate") : tr("validation"), colours::validation, curve});
    for (const std::int64_t epoch : picked)
        chart.marks.push_back({Mark::Shape::Rule, static_cast<double>(epoch),
                               static_cast<double>(chart.marks.size() % 4), palette().text().color(),
                               tr("epoch %1").arg(countText(epoch))});
    chart.marks.push_back(
        {Mark::Shape::Dot, static_cast<double>(run.epoch), valueAt(*curve, run.epoch), colours::latest});
    if (run.best.hasEpoch()) {
        chart.marks.push_back(
            {Mark::Shape::Star, static_cast<double>(run.best.epoch), valueAt(*curve, run.best.epoch), colours::good});
        chart.shaded = {static_cast<double>(run.best.epoch), static_cast<double>(run.epoch)};
    }
    m_plot->setChart(std::move(chart));
    showCards(run);
}

QString RunChart::plainScore(const RunView& run, std::int64_t epoch, double mae) {
    const std::optional<ScoreContext>& context = run.context;
    if (const double accuracy = valueAt(*run.curves.validationAccuracy, epoch); !std::isnan(accuracy))
        return context ? tr("%1 right · always %2 gets %3")
                             .arg(qs(formatPercent(accuracy)), qs(inQuotes(shortened(context->constantClass, 12))),
                                  qs(formatPercent(context->constantScore)))
                       : QString();
    if (!std::isnan(mae) && context)
        return tr("MAE %1 · a constant gets %2").arg(scoreText(mae), scoreText(context->constantScore));
    // Format 1 records no MAE.
    const double loss = valueAt(*run.curves.validationLoss, epoch);
    return run.experiment.recipe.loss == "MSELoss" && !std::isnan(loss)
               ? tr("RMSE %1").arg(scoreText(std::sqrt(loss) * run.targetScale))
               : QString();
}

void RunChart::showCards(const RunView& run) {
    const Monitor monitor = run.experiment.monitor;
    const bool lacksWeights = run.origin.kind == Origin::Kind::Python && run.best.epoch < run.origin.epoch;
    if (!run.best.exists())
        m_best->setTexts(tr("★ Best"), "–");
    else
        m_best->setTexts(run.best.epoch > 0    ? tr("★ Best: epoch %1").arg(countText(run.best.epoch))
                         : run.best.hasEpoch() ? tr("★ Best: the start")
                                               : tr("★ Best: an earlier epoch"),
                         qs(formatMonitored(run.best.value, monitor)),
                         lacksWeights ? tr("its weights are not here") : QString());
    m_best->setFootnote(plainScore(run, run.best.epoch, run.best.mae));
    m_latest->setFootnote(plainScore(run, run.epoch, run.latestMae));
    const double latest = valueAt(*run.curves.monitored(monitor), run.epoch);
    if (run.epoch == 0)
        m_latest->setTexts(tr("● Latest"), "–");
    else
        m_latest->setTexts(tr("● Latest: epoch %1").arg(countText(run.epoch)), qs(formatMonitored(latest, monitor)),
                           run.best.epoch == run.epoch ? tr("is the best")
                           : !run.best.exists()        ? QString()
                                                       : qs(gapToBest(latest, run.best.value, monitor)));
}

} // namespace cairn
