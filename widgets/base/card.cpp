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

void Card::setFootnote(const QString& footnote) {
    if (!std::exchange(m_footnote, footnote))
        updateGeometry();
    setAccessibleDescription(footnote);
    update();
}

QSize Card::sizeHint() const {
    return {200, fontMetrics().height() * (m_footnote ? 4 : 3) + 18};
}

void Card::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(hairline(palette()));
    painter.setBrush(palette().base());
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);

    const int room = width() - 24;
    const auto write = [&](int x, int y, const QString& text, const QFont& face, const QColor& colour) {
        painter.setFont(face);
        painter.setPen(colour);
        painter.drawText(12 + x, y, painter.fontMetrics().elidedText(text, Qt::ElideRight, room - x));
        return painter.fontMetrics().horizontalAdvance(text);
    };
    write(0, 8 + fontMetrics().ascent(), m_title, scaledFont(font(), 1, true), m_accent);
    const int baseline = height() - 14 - (m_footnote ? fontMetrics().height() : 0);
    const int taken = write(0, baseline, m_figure, scaledFont(font(), 1.75, true), palette().text().color());
    write(taken + 10, baseline, m_remark, font(), mutedText(palette()));
    write(0, height() - 10, m_footnote.value_or(QString()), font(), mutedText(palette()));
}

} // namespace cairn
