#pragma once

#include <QColor>
#include <QFont>
#include <QPalette>

namespace cairn {

enum class Theme { System, Light, Dark };

void applyTheme(Theme theme);

/// After Okabe and Ito's colours, which stay apart for colour-blind eyes, in shades that suit both themes.
namespace colours {
constexpr QColor fit(0x2f, 0x86, 0xc5);
constexpr QColor validation(0xe0, 0x82, 0x14);
constexpr QColor good(0x00, 0x9e, 0x73);
constexpr QColor bad(0xd5, 0x4e, 0x21);
constexpr QColor latest(0xb5, 0x62, 0x9c);
constexpr QColor neutral(0x85, 0x8c, 0x94);
} // namespace colours

QColor seriesColour(std::size_t index);
QColor blend(const QColor& from, const QColor& to, double share);
QColor withAlpha(QColor colour, double alpha);
QColor mutedText(const QPalette& palette);
QColor hairline(const QPalette& palette);
/// Blue below 0, the background at 0 and orange above, for a value from -1 to 1.
QColor divergingColour(const QPalette& palette, double value);
QFont scaledFont(QFont font, double factor, bool bold = false);
QFont codeFont();

} // namespace cairn
