#include "widgets/base/card.h"

#include "widgets/base/strings.h"
#include "widgets/base/theme.h"

#include <QPainter>

namespace cairn {

Card::Card(const QColor& accent, const QString& tip) : m_accent(accent) {
    setToolTip(asRichText(tip));
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
}

void Card::setTexts(const QString& title, const QString& figure, const QString& remark) {
    std::tie(m_title, m_figure, m_remark) = std::tie(title, figure, remark);
    setAccessibleName(title + ", " + figure + (remark.isEmpty() ? "" : ", " + remark));
    update();
}

QSize Card::sizeHint() const {
    return {200, fontMetrics().height() * 3 + 18};
}

void Card::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(hairline(palette()));
    painter.setBrush(palette().base());
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);

    const int room = width() - 24;
    const auto write = [&](int x, int baseline, const QString& text, const QFont& face, const QColor& colour) {
        painter.setFont(face);
        painter.setPen(colour);
        painter.drawText(12 + x, baseline, painter.fontMetrics().elidedText(text, Qt::ElideRight, room - x));
        return painter.fontMetrics().horizontalAdvance(text);
    };
    write(0, 8 + fontMetrics().ascent(), m_title, scaledFont(font(), 1, true), m_accent);
    const int taken = write(0, height() - 14, m_figure, scaledFont(font(), 1.75, true), palette().text().color());
    write(taken + 10, height() - 14, m_remark, font(), mutedText(palette()));
}

} // namespace cairn
