#pragma once

#include "core/network/notation/notation.h"
#include "core/platform/file.h"
#include "widgets/base/job.h"

#include <QPlainTextEdit>

namespace cairn {

/// An editor for a chain or for Python source, which underlines the place of an error. Return, or leaving it, replaces
/// a text such as "model.py:Net" with that source.
class NetworkText : public QPlainTextEdit {
    Q_OBJECT

public:
    /// A brief one shows source from a file as just "model.py:Net(hidden=64)", whose call can be edited.
    enum class Form { Whole, Brief };

    explicit NetworkText(const QString& name, Form form = Form::Whole);

    std::string text() const;
    /// Emits nothing, and leaves the cursor alone if the text is already this.
    void setText(const std::string& text);
    bool hidesSource() const;
    void underline(std::optional<TextSpan> span);
    /// Marks a line, counted from 1, and scrolls to it. 0 clears the mark.
    void showLine(int line);
    /// Where a typed file is looked for first.
    void setFolder(const Path& folder) { m_folder = folder; }
    /// Takes the place of the text once it has been read, as an edit.
    void openSource(const std::string& reference);
    Job& opening() { return m_opening; }

signals:
    void edited();

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void replaceShown(const QString& wanted);
    void takeKind();
    void scrollTo(const QTextCursor& place);
    void colourVisibleLines();

    Form m_form;
    /// The source that a brief one stands for.
    std::string m_hidden;
    bool m_isSource = false;
    /// The OpenQuote of each line, as far as it has been needed.
    std::vector<char16_t> m_quotes;
    QList<QTextEdit::ExtraSelection> m_fault;
    QList<QTextEdit::ExtraSelection> m_mark;
    Path m_folder;
    Job m_opening;
};

} // namespace cairn
