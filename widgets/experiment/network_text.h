#pragma once

#include "core/network/notation/notation.h"

#include <QPlainTextEdit>

namespace cairn {

/// An editor for network notation, which underlines the place of an error.
class NetworkText : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit NetworkText(const QString& name);

    std::string text() const { return toPlainText().toStdString(); }
    /// Emits nothing, and leaves the cursor alone if the text is already this.
    void setText(const std::string& text);
    void underline(std::optional<TextSpan> span);

signals:
    void edited();

protected:
    bool event(QEvent* event) override;
};

} // namespace cairn
