#pragma once

#include <QProxyStyle>

namespace cairn {

/// Fusion, with what it draws too faintly made plain: the keyboard's focus, and outlines in the dark.
class Style : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override;
    void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override;
};

} // namespace cairn
