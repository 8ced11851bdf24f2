#include "widgets/experiment/network_text.h"

#include "core/experiment/network_file.h"
#include "core/experiment/source_call.h"
#include "core/network/python/reading/source.h"
#include "widgets/base/strings.h"
#include "widgets/base/theme.h"
#include "widgets/experiment/python_colours.h"

#include <QScrollBar>
#include <QSettings>
#include <QTextBlock>

namespace cairn {

NetworkText::NetworkText(const QString& name, Form form) : m_form(form) {
    setAccessibleName(name);
    setFont(codeFont());
    setTabChangesFocus(true);
    setAcceptDrops(false);
    setToolTip(asRichText(tr("PyTorch's layers, separated by commas or new lines. ? is a size that Cairn works out. "
                             "You can also paste a Python class or the output of print(model), or type a file's name, "
                             "such as model.py, and press Return.")));
    connect(document(), &QTextDocument::contentsChanged, this, [this] { m_quotes.clear(); });
    connect(this, &QPlainTextEdit::textChanged, this, [this] {
        m_opening.cancel();
        takeKind();
        emit edited();
    });
}

std::string NetworkText::text() const {
    std::string shown = toPlainText().toStdString();
    if (!hidesSource())
        return shown;
    if (shown == python::shortNetworkText(m_hidden))
        return m_hidden;
    const auto reference = python::splitReference(trimmed(shown));
    return reference && reference->first == sourceCallOf(m_hidden).file ? withCall(m_hidden, reference->second) : shown;
}

bool NetworkText::hidesSource() const {
    return !m_hidden.empty() && namesSourceFile(toPlainText().toStdString());
}

void NetworkText::setText(const std::string& wanted) {
    if (wanted == text())
        return;
    const QSignalBlocker quiet(this);
    m_hidden = m_form == Form::Brief && !sourceCallOf(wanted).file.empty() ? wanted : std::string();
    replaceShown(qs(m_hidden.empty() ? wanted : python::shortNetworkText(wanted)));
    takeKind();
}

/// A change to a long source's heading leaves the rest, and the view of it, as they are.
void NetworkText::replaceShown(const QString& wanted) {
    const QString shown = toPlainText();
    const auto same =
        std::mismatch(shown.rbegin(), shown.rend(), wanted.rbegin(), wanted.rend()).first - shown.rbegin();
    m_fault.clear();
    m_mark.clear();
    setExtraSelections({});
    if (2 * same <= wanted.size() || !m_isSource)
        return setPlainText(wanted);
    QTextCursor start(document());
    start.setPosition(static_cast<int>(shown.size() - same), QTextCursor::KeepAnchor);
    start.insertText(wanted.chopped(same));
    document()->clearUndoRedoStacks();
}

void NetworkText::takeKind() {
    const bool isSource = python::isPythonSource(toPlainText().toStdString());
    if (std::exchange(m_isSource, isSource) == isSource)
        return;
    // Wrapped lines would hide Python's indentation.
    setWordWrapMode(isSource ? QTextOption::NoWrap : QTextOption::WrapAtWordBoundaryOrAnywhere);
    setTabStopDistance(4 * fontMetrics().horizontalAdvance(' '));
}

void NetworkText::openSource(const std::string& reference) {
    m_opening.start(
        tr("Reading the source…"),
        [reference,
         folders = std::array<Path, 3>{m_folder, Path(), QSettings().value("folder").toString().toStdString()}](
            const Progress&) {
            const Path file = python::splitReference(trimmed(reference)).value_or(std::pair("", "")).first;
            const auto* const folder =
                std::ranges::find_if(folders, [&](const Path& one) { return std::filesystem::exists(one / file); });
            return withSourceRead(reference, folder == folders.end() ? folders[0] : *folder);
        },
        [this](const std::string& source) {
            setText(source);
            emit edited();
        });
}

void NetworkText::underline(std::optional<TextSpan> span) {
    m_fault.clear();
    // An error about a source as a whole has an empty span.
    if (span && !hidesSource() && (span->length > 0 || !m_isSource)) {
        const std::string bytes = text();
        const auto positionOf = [&](std::size_t offset) {
            return static_cast<int>(qs(bytes.substr(0, offset)).size());
        };
        QTextEdit::ExtraSelection& mark = m_fault.emplace_back();
        mark.cursor = textCursor();
        mark.cursor.setPosition(positionOf(span->offset));
        mark.cursor.setPosition(positionOf(span->offset + std::max<std::size_t>(1, span->length)),
                                QTextCursor::KeepAnchor);
        mark.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
        mark.format.setUnderlineColor(colours::bad);
        mark.format.setBackground(withAlpha(colours::bad, 0.15));
        // Not from under someone who is typing.
        if (m_isSource && !(hasFocus() && document()->isUndoAvailable()))
            scrollTo(mark.cursor);
    }
    setExtraSelections(m_mark + m_fault);
}

void NetworkText::showLine(int line) {
    m_mark.clear();
    if (const QTextBlock block = document()->findBlockByNumber(line - 1); line > 0 && block.isValid()) {
        QTextEdit::ExtraSelection& mark = m_mark.emplace_back();
        mark.cursor = QTextCursor(block);
        mark.format.setBackground(withAlpha(colours::fit, 0.18));
        mark.format.setProperty(QTextFormat::FullWidthSelection, true);
        scrollTo(mark.cursor);
    }
    setExtraSelections(m_mark + m_fault);
}

void NetworkText::scrollTo(const QTextCursor& place) {
    setTextCursor(QTextCursor(place.block()));
    centerCursor();
    horizontalScrollBar()->setValue(0);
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

void NetworkText::keyPressEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)
        return QPlainTextEdit::keyPressEvent(event);
    if (namesSourceFile(text()))
        return openSource(text());
    if (!m_isSource)
        return namesSourceFile(toPlainText().toStdString()) ? void() : QPlainTextEdit::keyPressEvent(event);
    // Tab moves the focus, so a new line comes indented.
    const QString before = textCursor().block().text().left(textCursor().positionInBlock());
    const auto margin = std::ranges::find_if_not(before, [](QChar one) { return one.isSpace(); }) - before.begin();
    insertPlainText('\n' + before.left(margin) + (before.endsWith(':') ? "    " : ""));
}

void NetworkText::focusOutEvent(QFocusEvent* event) {
    QPlainTextEdit::focusOutEvent(event);
    if (event->reason() != Qt::PopupFocusReason && !m_opening.isBusy() && !m_isSource && namesSourceFile(text()))
        openSource(text());
}

void NetworkText::paintEvent(QPaintEvent* event) {
    colourVisibleLines();
    QPlainTextEdit::paintEvent(event);
}

/// A QSyntaxHighlighter would go through all of a long source at once, and hold the window up.
void NetworkText::colourVisibleLines() {
    QTextBlock block = firstVisibleBlock();
    if (m_quotes.empty())
        m_quotes.push_back(0);
    for (QTextBlock known = document()->findBlockByNumber(static_cast<int>(m_quotes.size()) - 1);
         std::ssize(m_quotes) <= block.blockNumber(); known = known.next())
        m_quotes.push_back(quoteAfter(known.text(), m_quotes.back()));
    OpenQuote quote = m_quotes[std::max(0, block.blockNumber())];
    for (int left = viewport()->height() / fontMetrics().height() + 2; left > 0 && block.isValid();
         --left, block = block.next()) {
        const auto formats =
            m_isSource ? pythonColours(block.text(), quote, palette()) : QList<QTextLayout::FormatRange>();
        if (formats != block.layout()->formats())
            block.layout()->setFormats(formats);
    }
}

} // namespace cairn
