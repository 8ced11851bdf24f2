#include "widgets/results/scores_view.h"

#include "core/base/lists.h"
#include "widgets/base/card.h"
#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/base/theme.h"
#include "widgets/experiment/example_rows.h"
#include "widgets/plots/heat_map.h"
#include "widgets/plots/plot.h"
#include "widgets/results/outcome_charts.h"

#include <QSplitter>

namespace cairn {

ScoresView::ScoresView()
    : m_cards{new Card(colours::fit), new Card(colours::fit), new Card(colours::fit)},
      m_plots{new Plot(tr("Predicted against actual")), new Plot(tr("Residuals"))},
      m_confusion(new HeatMap(tr("Confusion matrix"))),
      m_classes(new TableView(tr("Classes"))),
      m_examplesTitle(caption()),
      m_examples(new TableView(tr("Examples"))) {
    m_classes->setToolTip(asRichText(tr("Precision: of the rows given this class, the share that have it. Recall: of "
                                        "the rows that have it, the share found.")));
    setLayout(
        column({row({m_cards[0], m_cards[1], m_cards[2]}),
                {splitter(Qt::Vertical,
                          {{holding(row({{m_plots[0], 1}, {m_plots[1], 1}, {m_confusion, 3}, {m_classes, 2}})), 3},
                           {holding(column({m_examplesTitle, m_examples})), 2}}),
                 1}},
               8));
    connect(m_confusion, &HeatMap::cellPicked, this,
            [this](std::int64_t actual, std::int64_t predicted) { showExamples(std::pair(actual, predicted)); });
}

void ScoresView::setAssessment(const std::shared_ptr<const Assessment>& assessment,
                               std::shared_ptr<const Dataset> data) {
    m_evaluation = {assessment, &assessment->evaluation()};
    m_data = std::move(data);
    showCards(*assessment);
    const bool isRegression = m_evaluation->classes.empty();
    for (Plot* plot : m_plots)
        plot->setVisible(isRegression);
    m_confusion->setVisible(!isRegression);
    m_classes->setVisible(!isRegression);
    if (isRegression)
        showRegression();
    else
        showClasses();
    showExamples(std::nullopt);
}

void ScoresView::showCards(const Assessment& assessment) {
    using enum ScoreKind;
    using Shown = std::array<std::pair<ScoreKind, QString>, 3>;
    const Shown shown =
        m_evaluation->classes.empty()
            ? Shown{{{Mae, tr("Mean absolute error")},
                     {Rmse, tr("Root mean square error")},
                     {R2, tr("R², the variance explained")}}}
            : Shown{{{Accuracy, tr("Accuracy")}, {BalancedAccuracy, tr("Balanced accuracy")}, {Auc, tr("AUC")}}};
    const std::vector<Baseline>& baselines = assessment.baselines();
    for (std::size_t i = 0; i < shown.size(); ++i) {
        const ScoreKind kind = shown[i].first;
        const auto textOf = [&](const Scores& scores) { return qs(formatScore(kind, scores.at(kind).value)); };
        m_cards[i]->setTexts(shown[i].second, textOf(assessment.scores()),
                             qs(formatInterval(kind, assessment.scores().at(kind))));
        const QString constant = textOf(baselines[0].scores);
        m_cards[i]->setFootnote(baselines.size() > 1
                                    ? tr("constant %1 · linear %2").arg(constant, textOf(baselines[1].scores))
                                    : tr("constant %1").arg(constant));
    }
}

void ScoresView::showRegression() {
    const std::vector<NamedEvaluation> sides{{{}, colours::fit, m_evaluation.get()}};
    m_plots[0]->setChart(predictedAgainstActual(sides));
    m_plots[1]->setChart(residualsChart(sides));
    for (Plot* plot : m_plots)
        plot->resetView();
}

void ScoresView::showClasses() {
    const Evaluation& found = *m_evaluation;
    m_confusion->setContent(
        confusionContent(tr("Click a cell for its examples"), m_data->preprocessing.classes, found.confusion));
    std::vector<std::vector<Cell>> cells = mapped(found.classes, [](const ClassScores& scores) -> std::vector<Cell> {
        return {qs(scores.name), countText(scores.rows), qs(formatPercent(scores.precision)),
                qs(formatPercent(scores.recall))};
    });
    m_classes->setRows(Rows::of({tr("Class"), tr("Rows"), tr("Precision"), tr("Recall")}, std::move(cells)));
}

void ScoresView::showExamples(std::optional<std::pair<std::int64_t, std::int64_t>> cell) {
    const auto rows = std::make_shared<const std::vector<std::int64_t>>(m_evaluation->worstRows(cell));
    m_examplesTitle->setText(!cell ? tr("Every example, worst first")
                                   : tr("%1 taken for %2: %3, worst first")
                                         .arg(qs(m_evaluation->classes[cell->first].name),
                                              qs(m_evaluation->classes[cell->second].name),
                                              countText(std::ssize(*rows))));
    const Rows lead{{tr("Actual"), tr("Predicted"), tr("Loss")},
                    std::ssize(*rows),
                    [rows, found = m_evaluation, data = m_data](std::int64_t place, int column) {
                        const std::int64_t row = (*rows)[place];
                        return Cell(column == 2
                                        ? scoreText(found->rowLosses[row])
                                        : qs(formatOutcome((column == 0 ? found->actual : found->predicted)[row],
                                                           data->preprocessing)));
                    }};
    m_examples->setRows(withExamples(lead, m_data->selectionOf(m_evaluation->split).part,
                                     [rows, data = m_data, split = m_evaluation->split](std::int64_t place) {
                                         return data->selectionOf(split).rows[(*rows)[place]];
                                     }));
}

} // namespace cairn
