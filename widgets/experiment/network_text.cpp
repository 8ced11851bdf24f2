#include "widgets/experiment/network_text.h"

#include "widgets/base/strings.h"
#include "widgets/base/theme.h"

namespace cairn {

NetworkText::NetworkText(const QString& name) {
    setAccessibleName(name);
    setFont(codeFont());
    setTabChangesFocus(true);
    setAcceptDrops(false);
    setToolTip(asRichText(tr("PyTorch's layers, separated by commas or new lines. ? is a size that Cairn works out. "
                             "The output of print(model) can be pasted here.")));
    connect(this, &QPlainTextEdit::textChanged, this, &NetworkText::edited);
}

void NetworkText::setText(const std::string& wanted) {
    const QSignalBlocker quiet(this);
    if (wanted != text())
        setPlainText(qs(wanted));
}

void NetworkText::underline(std::optional<TextSpan> span) {
    QList<QTextEdit::ExtraSelection> marks;
    if (span) {
        const std::string bytes = text();
        const auto positionOf = [&](std::size_t offset) {
            return static_cast<int>(qs(bytes.substr(0, offset)).size());
        };
        QTextEdit::ExtraSelection& mark = marks.emplace_back();
        mark.cursor = textCursor();
        mark.cursor.setPosition(positionOf(span->offset));
        mark.cursor.setPosition(positionOf(span->offset + std::max<std::size_t>(1, span->length)),
                                QTextCursor::KeepAnchor);
        mark.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
        mark.format.setUnderlineColor(colours::bad);
        mark.format.setBackground(withAlpha(colours::bad, 0.15));
    }
    setExtraSelections(marks);
}

bool NetworkText::event(QEvent* event) {
    // With nothing of its own to undo, the shortcut is the experiment's.
    if (event->type() == QEvent::ShortcutOverride) {
        const auto* key = static_cast<QKeyEvent*>(event);
        if ((key->matches(QKeySequence::Undo) && !document()->isUndoAvailable()) ||
            (key->matches(QKeySequence::Redo) && !document()->isRedoAvailable()))
            return false;
    }
    return QPlainTextEdit::event(event);
}

} // namespace cairn
