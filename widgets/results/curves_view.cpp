#include "widgets/results/curves_view.h"

#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/base/theme.h"
#include "widgets/plots/plot.h"

#include <QComboBox>
#include <QDoubleSpinBox>

#include <ranges>

namespace cairn {
namespace {

using Point = OperatingPoint;

template <typename Items, typename Member>
std::shared_ptr<Trace> traceOf(Items&& items, Member x, Member y) {
    auto trace = std::make_shared<Trace>();
    for (const auto& item : items)
        trace->append(item.*x, item.*y);
    return trace;
}

Series guide(const QString& name, double atZero, double atOne) {
    return {name, colours::neutral, cairn::traceOf({0, 1}, {atZero, atOne}), Series::Style::Dashed, 0.7};
}

/// The last point whose threshold is at least this; where there is none, the class is never said.
Point pointAt(const std::vector<Point>& points, double threshold) {
    const auto after =
        std::ranges::partition_point(points, [&](const Point& point) { return point.threshold >= threshold; });
    return after == points.begin() ? Point{threshold, 0, 0, notMeasured} : *(after - 1);
}

} // namespace

CurvesView::CurvesView()
    : m_class(choice(tr("Class to find"), {}, this, [this](int) { trace(); })),
      m_threshold(named(new QDoubleSpinBox, tr("Threshold"))),
      m_outcome(named(paragraph(), tr("Outcome of the threshold"))),
      m_tradeOff(new Plot(tr("Precision and recall by threshold"))),
      m_roc(new Plot(tr("ROC curve"))),
      m_precision(new Plot(tr("Precision-recall curve"))),
      m_calibration(new Plot(tr("Calibration"))) {
    m_class->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_class->setMinimumContentsLength(8);
    m_threshold->setRange(0, 1);
    m_threshold->setDecimals(4);
    m_threshold->setSingleStep(0.01);
    m_threshold->setKeyboardTracking(false);
    QPushButton* reset =
        button(tr("Reset"), tr("Say the likelier class again."), this, [this] { emit thresholdChosen(std::nullopt); });
    m_controls = holding(row({new QLabel(tr("from a probability of")), m_threshold, reset}));
    m_tradeOff->setDraggable(true);
    setLayout(column({row({new QLabel(tr("Find")), m_class, m_controls, Spring()}),
                      m_outcome,
                      {row({{m_tradeOff, 1}, {m_precision, 1}}), 1},
                      {row({{m_roc, 1}, {m_calibration, 1}}), 1}},
                     8));
    connect(m_tradeOff, &Plot::dragged, this, &CurvesView::dragTo);
    connect(m_tradeOff, &Plot::picked, this, [this](double probability) {
        dragTo(probability);
        choose();
    });
    connect(m_threshold, &QDoubleSpinBox::valueChanged, this, &CurvesView::choose);
}

void CurvesView::setAssessment(std::shared_ptr<const Assessment> assessment) {
    m_assessment = std::move(assessment);
    const Evaluation& found = m_assessment->evaluation();
    m_class->clear();
    for (const ClassScores& scores : found.classes)
        m_class->addItem(qs(scores.name));
    const bool hasTwo = found.classes.size() == 2;
    m_class->setCurrentIndex(hasTwo ? static_cast<int>(found.positive) : 0);
    m_controls->setVisible(hasTwo);
    m_tradeOff->setVisible(hasTwo);
    // The test rows stay honest only while they have no say in a choice.
    m_controls->setEnabled(found.split == Split::Validation);
    m_tradeOff->setDraggable(found.split == Split::Validation);
    trace();
}

void CurvesView::trace() {
    const std::int64_t label = m_class->currentIndex();
    const std::optional<Threshold>& threshold = m_assessment->evaluation().threshold;
    const QSignalBlocker quiet(m_threshold);
    m_threshold->setValue(!threshold                  ? 0.5
                          : threshold->label == label ? threshold->probability
                                                      : 1 - threshold->probability);
    m_tracing.start(
        {}, [label, assessment = m_assessment](const Progress&) { return curvesOf(assessment->evaluation(), label); },
        [this](ClassCurves curves) {
            m_curves = std::move(curves);
            showCurves();
        });
}

void CurvesView::dragTo(double probability) {
    if (!m_controls->isEnabled())
        return;
    const QSignalBlocker quiet(m_threshold);
    m_threshold->setValue(probability);
    showCurves();
}

void CurvesView::choose() {
    if (m_controls->isEnabled())
        emit thresholdChosen(Threshold{m_class->currentIndex(), m_threshold->value()});
}

void CurvesView::showCurves() {
    const Evaluation& found = m_assessment->evaluation();
    const std::vector<Point>& points = m_curves.points;
    const ClassScores& own = found.classes[m_class->currentIndex()];
    const double threshold = m_threshold->value();
    const Point now = pointAt(points, threshold);
    const bool hasThreshold = found.classes.size() == 2 && !points.empty();
    const auto dotAt = [&](double x, double y) {
        return hasThreshold ? std::vector<Mark>{{Mark::Shape::Dot, x, y, colours::latest}} : std::vector<Mark>();
    };
    const auto rising = points | std::views::reverse;
    m_tradeOff->setChart(
        {tr("threshold"),
         tr("share"),
         {{tr("precision"), colours::fit, traceOf(rising, &Point::threshold, &Point::precision)},
          {tr("recall"), colours::validation, traceOf(rising, &Point::threshold, &Point::recall)},
          guide({}, 0, 0)},
         {{Mark::Shape::Rule, threshold, 0, colours::latest, m_controls->isEnabled() ? tr("drag") : QString()}}});
    const double share = static_cast<double>(own.rows) / static_cast<double>(found.rows());
    m_precision->setChart({tr("recall"),
                           tr("precision"),
                           {{tr("network"), colours::fit, traceOf(points, &Point::recall, &Point::precision)},
                            guide(tr("chance"), share, share)},
                           dotAt(now.recall, now.precision)});
    const std::shared_ptr<Trace> roc = traceOf(points, &Point::falsePositiveRate, &Point::recall);
    roc->x.insert(roc->x.begin(), 0);
    roc->y.insert(roc->y.begin(), 0);
    m_roc->setChart({tr("false positive rate"),
                     tr("recall"),
                     {{tr("ROC"), colours::fit, roc}, guide(tr("chance"), 0, 1)},
                     dotAt(now.falsePositiveRate, now.recall)});
    // A share among a handful of rows is noise.
    const std::shared_ptr<Trace> bins =
        traceOf(m_curves.calibration | std::views::filter([](const CalibrationBin& bin) { return bin.rows >= 5; }),
                &CalibrationBin::probability, &CalibrationBin::share);
    m_calibration->setChart({tr("probability given"),
                             tr("share that has the class"),
                             {{tr("calibration"), colours::fit, bins},
                              {{}, colours::fit, bins, Series::Style::Points, 1.4},
                              guide(tr("ideal"), 0, 1)}});
    const auto others = static_cast<double>(found.rows() - own.rows);
    m_outcome->setText(
        points.empty() ? tr("There are no curves, since these rows do not have both this class and another.")
        : !hasThreshold
            ? tr("%1 of the %2 rows have this class.").arg(countText(own.rows), countText(found.rows()))
            : tr("It finds %1 of %2, with %3.")
                  .arg(countText(std::llround(now.recall * static_cast<double>(own.rows))), countText(own.rows),
                       countText(std::llround(now.falsePositiveRate * others), tr("%1 false alarm"),
                                 tr("%1 false alarms"))));
}

} // namespace cairn
