#include "widgets/runs/run_delegate.h"

#include "core/experiment/ending.h"
#include "widgets/base/strings.h"
#include "widgets/base/theme.h"
#include "widgets/runs/library.h"
#include "widgets/runs/state_text.h"

#include <QPainter>

namespace cairn {
namespace {

using State = RunSummary::State;

void paintCurve(QPainter& painter, const QRectF& box, std::vector<float> curve, const QColor& colour) {
    std::erase_if(curve, [](float value) { return !std::isfinite(value); });
    if (curve.size() < 2)
        return;
    // The first value is usually far from the rest, and would flatten them.
    const auto [low, high] = std::ranges::minmax(std::span(curve).subspan(curve.size() > 10 ? 1 : 0));
    QPolygonF line;
    for (const float value : curve)
        line << QPointF(
            box.left() + box.width() * static_cast<double>(line.size()) / static_cast<double>(curve.size() - 1),
            box.bottom() - box.height() * (high > low ? std::clamp((value - low) / (high - low), 0.0F, 1.0F) : 0.5));
    painter.setPen(QPen(colour, 1.4));
    painter.drawPolyline(line);
}

} // namespace

QSize RunDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const {
    return {100, 2 * option.fontMetrics.height() + 14};
}

void RunDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const RunSummary* const run = m_library.summaryAt(index);
    if (!run)
        return;
    const bool isSelected = option.state.testFlag(QStyle::State_Selected);
    const QRect box = option.rect.adjusted(4, 5, -8, -6);
    const int line = option.fontMetrics.height();
    const QRect upper(box.left(), box.top(), box.width(), line);
    const QRect lower = upper.translated(0, line + 3);
    const int curveWidth = run->curve.size() > 1 ? 2 * line + 8 : 0;
    const bool isTrouble =
        run->state == State::Diverged || run->state == State::Damaged || run->state == State::Interrupted;
    const QColor own(qs(run->label.colour));
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    if (isSelected)
        painter->fillRect(option.rect, option.palette.highlight());
    if (own.isValid())
        painter->fillRect(QRect(option.rect.right() - 3, option.rect.top() + 3, 4, option.rect.height() - 6), own);
    paintCurve(*painter, QRect(upper.right() - curveWidth, upper.top() + 1, curveWidth, line - 2), run->curve,
               isSelected      ? QColor(Qt::white)
               : own.isValid() ? own
                               : colours::validation);
    painter->setPen(isSelected ? Qt::white : option.palette.text().color());
    painter->setFont(scaledFont(option.font, 1, true));
    painter->drawText(
        upper, Qt::AlignLeft,
        painter->fontMetrics().elidedText(index.data().toString() + (run->label.notes.empty() ? "" : " ✎"),
                                          Qt::ElideMiddle, upper.width() - curveWidth - 6));

    painter->setFont(scaledFont(option.font, 0.92));
    const QString state = run->state == State::Finished ? QString() : stateText(run->state);
    const QString best =
        run->best.hasEpoch()
            ? (run->caveats.empty() ? "" : "⚠ ") +
                  tr("★ %1 at %2")
                      .arg(qs(formatMonitored(run->best.value, run->experiment.monitor)), countText(run->best.epoch))
            : QString();
    painter->setPen(isSelected ? Qt::white : mutedText(option.palette));
    painter->drawText(lower, Qt::AlignLeft,
                      painter->fontMetrics().elidedText(
                          best, Qt::ElideRight, lower.width() - painter->fontMetrics().horizontalAdvance(state) - 4));
    if (!isSelected && (isTrouble || run->state == State::Training))
        painter->setPen(isTrouble ? colours::bad : colours::good);
    painter->drawText(lower, best.isEmpty() ? Qt::AlignLeft : Qt::AlignRight, state);
    painter->restore();
}

} // namespace cairn
