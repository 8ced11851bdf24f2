#include "widgets/base/theme.h"

#include <QApplication>
#include <QFontDatabase>
#include <QStyle>
#include <QToolTip>

#include <array>

namespace cairn {
namespace {

QPalette paletteOf(const QColor& window, const QColor& base, const QColor& text) {
    QPalette palette(blend(window, base, 0.5), window);
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::AlternateBase, blend(base, window, 0.5));
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, blend(text, window, 0.6));
    }
    palette.setColor(QPalette::PlaceholderText, blend(text, base, 0.45));
    palette.setColor(QPalette::Highlight, QColor(0x24, 0x72, 0xad));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, colours::fit);
    return palette;
}

} // namespace

void applyTheme(Theme theme) {
    static const bool systemIsDark = QApplication::palette().window().color().lightness() < 128;
    const bool dark = theme == Theme::Dark || (theme == Theme::System && systemIsDark);
    QApplication::setPalette(dark ? paletteOf({0x2b, 0x2e, 0x33}, {0x1e, 0x20, 0x24}, {0xe4, 0xe6, 0xe9})
                                  : paletteOf({0xf3, 0xf4, 0xf6}, Qt::white, {0x1f, 0x24, 0x2b}));
    QToolTip::setPalette(QApplication::palette());
}

QColor seriesColour(std::size_t index) {
    constexpr std::array wheel{
        colours::fit, colours::validation,      colours::good,   colours::latest, QColor(0x56, 0xb4, 0xe9),
        colours::bad, QColor(0xb8, 0xa8, 0x1e), colours::neutral};
    return wheel[index % wheel.size()];
}

QColor blend(const QColor& from, const QColor& to, double share) {
    const auto mix = [=](int first, int second) { return qRound(first + (second - first) * share); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

QColor withAlpha(QColor colour, double alpha) {
    colour.setAlphaF(static_cast<float>(alpha));
    return colour;
}

QColor mutedText(const QPalette& palette) {
    return blend(palette.text().color(), palette.base().color(), 0.35);
}

QColor hairline(const QPalette& palette) {
    return blend(palette.text().color(), palette.base().color(), 0.87);
}

QColor divergingColour(const QPalette& palette, double value) {
    return blend(palette.base().color(), value < 0 ? colours::fit : colours::validation,
                 std::min(1.0, std::abs(value)));
}

QFont scaledFont(QFont font, double factor, bool bold) {
    font.setPointSizeF(font.pointSizeF() * factor);
    font.setBold(bold);
    return font;
}

QFont codeFont() {
    // Only the family, so that the size still follows the parent's.
    return QFont(QStringList{QFontDatabase::systemFont(QFontDatabase::FixedFont).family(), "DejaVu Sans Mono"});
}

} // namespace cairn
