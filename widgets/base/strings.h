#pragma once

#include "core/base/text.h"
#include "core/platform/file.h"

#include <QString>

namespace cairn {

inline QString qs(const std::string& text) {
    return QString::fromStdString(text);
}

inline QString qs(std::string_view text) {
    return QString::fromUtf8(QByteArrayView(text));
}

inline QString qs(const Path& path) {
    return qs(path.string());
}

inline QString countText(std::int64_t count) {
    return qs(formatCount(count));
}

/// Both forms hold %1.
inline QString countText(std::int64_t count, const QString& one, const QString& several) {
    return (count == 1 ? one : several).arg(countText(count));
}

inline QString scoreText(double score) {
    return qs(formatScore(score));
}

inline QString linesText(const std::vector<std::string>& lines) {
    return qs(joined(lines, "\n"));
}

/// For tooltips, which would take a user's angle brackets for markup. It also makes them wrap.
inline QString asRichText(const QString& plain) {
    return plain.isEmpty() ? plain : "<p style='white-space:pre-wrap'>" + plain.toHtmlEscaped() + "</p>";
}

/// For buttons, menus and tabs, which would take an ampersand for a shortcut.
inline QString asButtonText(QString plain) {
    return plain.replace('&', "&&");
}

} // namespace cairn
