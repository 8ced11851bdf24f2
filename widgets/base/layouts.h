#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

#include <functional>
#include <variant>

class QComboBox;
class QSplitter;

namespace cairn {

struct Spring {};

/// A widget, a layout or a spring, and its share of the spare room.
struct Placed {
    Placed(QWidget* widget, int stretch = 0) : item(widget), stretch(stretch) {}
    Placed(QLayout* layout, int stretch = 0) : item(layout), stretch(stretch) {}
    Placed(Spring spring) : item(spring), stretch(1) {}

    std::variant<QWidget*, QLayout*, Spring> item;
    int stretch;
};

QBoxLayout* row(std::initializer_list<Placed> items, int margin = 0);
QBoxLayout* column(std::initializer_list<Placed> items, int margin = 0);
QWidget* holding(QLayout* layout);
QSplitter* splitter(Qt::Orientation orientation, std::initializer_list<Placed> widgets);
QWidget* scrolling(QWidget* contents);
/// Deletes the layout's widgets once the event that is being handled is over.
void clearLayout(QLayout* layout);

/// Plain text that wraps and can be selected.
QLabel* paragraph(const QString& text = {});
QLabel* caption(const QString& text = {});
QLabel* heading(const QString& text = {}, double scale = 1.25);
/// What an empty page says to do.
QLabel* hint(const QString& text);
QPushButton* button(const QString& text, const QString& tip, QObject* receiver, std::function<void()> action);
QPushButton* emphasised(QPushButton* button);
/// `chosen` is called when the user picks an item, and not when the program does.
QComboBox* choice(const QString& name, const QStringList& items, QObject* receiver, std::function<void(int)> chosen);

/// Gives a widget the name by which screen readers, and tests, know it.
template <typename Widget>
Widget* named(Widget* widget, const QString& name) {
    widget->setAccessibleName(name);
    return widget;
}

} // namespace cairn
