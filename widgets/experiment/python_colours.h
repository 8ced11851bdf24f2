#pragma once

#include <QPalette>
#include <QTextLayout>

namespace cairn {

/// The quote of the triple-quoted string that is open where a line begins, or 0.
using OpenQuote = char16_t;

/// Colours a line of Python, and leaves in `quote` what the next one begins in.
QList<QTextLayout::FormatRange> pythonColours(QStringView line, OpenQuote& quote, const QPalette& palette);
/// Only what the next line begins in, which is much quicker.
OpenQuote quoteAfter(QStringView line, OpenQuote quote);

} // namespace cairn
