#include "widgets/base/layouts.h"

#include "widgets/base/strings.h"
#include "widgets/base/theme.h"

#include <QComboBox>
#include <QScrollArea>
#include <QSplitter>

namespace cairn {
namespace {

QBoxLayout* box(QBoxLayout::Direction direction, std::initializer_list<Placed> items, int margin) {
    auto* layout = new QBoxLayout(direction);
    layout->setContentsMargins(margin, margin, margin, margin);
    layout->setSpacing(8);
    for (const Placed& placed : items) {
        if (QWidget* const* widget = std::get_if<QWidget*>(&placed.item))
            layout->addWidget(*widget, placed.stretch);
        else if (QLayout* const* inner = std::get_if<QLayout*>(&placed.item))
            layout->addLayout(*inner, placed.stretch);
        else
            layout->addStretch(placed.stretch);
    }
    return layout;
}

} // namespace

QBoxLayout* row(std::initializer_list<Placed> items, int margin) {
    return box(QBoxLayout::LeftToRight, items, margin);
}

QBoxLayout* column(std::initializer_list<Placed> items, int margin) {
    return box(QBoxLayout::TopToBottom, items, margin);
}

QWidget* holding(QLayout* layout) {
    auto* widget = new QWidget;
    widget->setLayout(layout);
    return widget;
}

QSplitter* splitter(Qt::Orientation orientation, std::initializer_list<Placed> widgets) {
    auto* split = new QSplitter(orientation);
    split->setChildrenCollapsible(false);
    split->setHandleWidth(8);
    QList<int> sizes;
    for (const Placed& placed : widgets) {
        split->addWidget(std::get<QWidget*>(placed.item));
        sizes.append(1000 * placed.stretch);
    }
    split->setSizes(sizes);
    return split;
}

QWidget* scrolling(QWidget* contents) {
    auto* area = new QScrollArea;
    area->setWidget(contents);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    return area;
}

void clearLayout(QLayout* layout) {
    while (const std::unique_ptr<QLayoutItem> item{layout->takeAt(0)}) {
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        }
    }
}

QLabel* paragraph(const QString& text) {
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    // A long path has nowhere to wrap, and must not widen the window.
    label->setMinimumWidth(1);
    return label;
}

QLabel* caption(const QString& text) {
    QLabel* label = paragraph(text);
    label->setWordWrap(false);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QLabel* heading(const QString& text, double scale) {
    QLabel* label = paragraph(text);
    label->setWordWrap(false);
    QFont bold;
    bold.setBold(true);
    // Without a size of its own, it grows with its page.
    label->setFont(scale == 1 ? bold : scaledFont(bold, scale, true));
    return label;
}

QLabel* hint(const QString& text) {
    QLabel* label = caption(text);
    label->setWordWrap(true);
    label->setAlignment(Qt::AlignCenter);
    label->setMargin(24);
    return label;
}

QPushButton* button(const QString& text, const QString& tip, QObject* receiver, std::function<void()> action) {
    auto* made = new QPushButton(text);
    made->setToolTip(asRichText(tip));
    made->setAutoDefault(false);
    QObject::connect(made, &QPushButton::clicked, receiver, std::move(action));
    return made;
}

QPushButton* emphasised(QPushButton* button) {
    QPalette accent;
    for (const auto group : {QPalette::Active, QPalette::Inactive}) {
        accent.setColor(group, QPalette::Button, QColor(0x1c, 0x64, 0x9c));
        accent.setColor(group, QPalette::ButtonText, Qt::white);
    }
    button->setPalette(accent);
    return button;
}

QComboBox* choice(const QString& name, const QStringList& items, QObject* receiver, std::function<void(int)> chosen) {
    QComboBox* box = named(new QComboBox, name);
    box->addItems(items);
    box->setToolTip(asRichText(name));
    QObject::connect(box, &QComboBox::activated, receiver, std::move(chosen));
    return box;
}

} // namespace cairn
