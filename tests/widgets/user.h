#pragma once

#include "tests/support/fixtures.h"
#include "widgets/window/main_window.h"

#include <QApplication>

class QAbstractItemView;

namespace cairn::test {

/// Someone at the real window, with a workspace of their own. They click and type on what they can see, and wait for
/// it to appear; what never does is an exception that lists what they saw instead.
class User {
public:
    User();

    MainWindow& window() const { return *m_window; }
    Workbench& bench() const { return m_window->workbench(); }
    const Scratch& scratch() const { return m_scratch; }
    Path workspace() const { return m_scratch.path("runs"); }
    /// Closes the window, and opens a new one.
    void restart();

    /// Trains the demo into the workspace with cairn-cli.
    Path trainInTerminal(const std::string& name) const;

    /// By accessible name or by text, in the front dialog if there is one.
    template <typename Widget = QWidget>
    Widget* find(const QString& name) const {
        return static_cast<Widget*>(find(name, Widget::staticMetaObject));
    }
    void click(const QString& name) const;
    /// Replaces the text of a field.
    void type(const QString& name, const QString& text) const;
    void press(const QKeySequence& keys) const;
    /// An item of a combo box, or of a button's menu.
    void choose(const QString& name, const QString& item) const;
    /// Of the menu that is open.
    void pick(const QString& item) const;
    void openTab(const QString& title) const;
    void clickItem(const QString& view, const QString& text, Qt::KeyboardModifiers modifiers = {}) const;
    /// From the context menu of a list.
    void pickFor(const QString& view, const QString& item) const;
    void answerFileDialog(const Path& path) const;
    void drop(const Path& path) const;

    /// Waits until this is part of the text on show.
    void see(const QString& text) const;
    bool sees(const QString& text) const { return visibleText().contains(text); }
    void waitUntil(const std::function<bool()>& condition, const QString& what) const;
    void waitForRun() const;
    /// Saves a picture if CAIRN_SCREENSHOTS names a folder.
    void photograph(const QString& name) const;

private:
    QWidget* front() const;
    QWidget* find(const QString& name, const QMetaObject& type) const;
    QString visibleText() const;

    Scratch m_scratch;
    std::unique_ptr<MainWindow> m_window;
};

} // namespace cairn::test
