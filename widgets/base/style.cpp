#include "widgets/base/style.h"

#include "widgets/base/theme.h"

#include <QPainter>
#include <QStyleOption>

namespace cairn {
namespace {

void outline(QPainter& painter, const QRect& box, const QColor& colour, Qt::PenStyle line = Qt::SolidLine) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colour, 1, line));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5));
    painter.restore();
}

} // namespace

void Style::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                          const QWidget* widget) const {
    const QPalette& palette = option->palette;
    if (element == PE_FrameFocusRect && option->state.testFlag(State_KeyboardFocusChange) && widget &&
        widget->inherits("QAbstractButton"))
        return outline(*painter, option->rect, palette.buttonText().color(), Qt::DotLine);
    QProxyStyle::drawPrimitive(element, option, painter, widget);
    const bool needsOutline =
        element == PE_IndicatorCheckBox || element == PE_IndicatorItemViewItemCheck || element == PE_FrameMenu;
    if (needsOutline && palette.window().color().lightness() < 128)
        outline(*painter, option->rect,
                blend(palette.text().color(), palette.window().color(), element == PE_FrameMenu ? 0.7 : 0.4));
}

void Style::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                        const QWidget* widget) const {
    if (element != CE_FocusFrame)
        return QProxyStyle::drawControl(element, option, painter, widget);
    for (const int inset : {0, 1})
        outline(*painter, option->rect.adjusted(inset, inset, -inset, -inset), option->palette.highlight().color());
}

} // namespace cairn
