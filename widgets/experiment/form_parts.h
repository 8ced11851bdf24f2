#pragma once

#include "widgets/base/theme.h"

#include <QComboBox>
#include <QLabel>
#include <QWheelEvent>

namespace cairn {

/// As narrow as the form needs it, and deaf to a wheel that is only scrolling past.
class FormBox : public QComboBox {
public:
    FormBox() {
        setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
        setMinimumContentsLength(8);
        setFocusPolicy(Qt::StrongFocus);
    }

protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

/// A line under a field: what follows from it, or what is wrong with it. It is hidden while it has no text.
class StatusLabel : public QLabel {
public:
    StatusLabel() {
        setTextFormat(Qt::PlainText);
        setTextInteractionFlags(Qt::TextSelectableByMouse);
        setWordWrap(true);
        setMinimumWidth(1);
        setForegroundRole(QPalette::PlaceholderText);
        hide();
    }

    void say(const QString& text, bool isProblem = false) {
        QPalette palette;
        if (isProblem)
            palette.setColor(QPalette::PlaceholderText, colours::bad);
        setPalette(palette);
        setText(text);
        setVisible(!text.isEmpty());
    }
};

} // namespace cairn
