#include "tests/widgets/user.h"

#include "widgets/base/strings.h"
#include "widgets/base/style.h"
#include "widgets/base/theme.h"

#include <QAbstractItemModelTester>
#include <QAbstractItemView>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>
#include <QTabBar>

namespace cairn::test {
namespace {

QString itemsOf(const QAbstractItemModel& model, const QModelIndex& parent = {}, int depth = 0) {
    QString text;
    for (int row = 0; row < std::min(model.rowCount(parent), 60); ++row) {
        for (int column = 0; column < std::min(model.columnCount(parent), 8); ++column)
            text += model.index(row, column, parent).data().toString() + " | ";
        if (depth < 2 && model.hasChildren(model.index(row, 0, parent)))
            text += itemsOf(model, model.index(row, 0, parent), depth + 1);
    }
    return text;
}

} // namespace

User::User() {
    QCoreApplication::setOrganizationName("Cairn");
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, qs(m_scratch.path("settings")));
    qputenv("XDG_DATA_HOME", m_scratch.path().c_str());
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    QApplication::setStyle(new Style);
    applyTheme(qEnvironmentVariableIsSet("CAIRN_DARK") ? Theme::Dark : Theme::Light);
    restart();
}

void User::restart() {
    if (m_window)
        m_window->close();
    m_window.reset();
    m_window = std::make_unique<MainWindow>(workspace());
    m_window->showNormal();
    m_window->resize(1280, 720);
    waitUntil([&] { return QTest::qWaitForWindowActive(m_window.get()); }, "the window");
}

Path User::trainInTerminal(const std::string& name) const {
    runProcess(program("cairn-cli"),
               {"train", sourceFile("data/listings.toml"), "--epochs", "150", "--out", workspace() / name});
    return workspace() / name;
}

QWidget* User::front() const {
    return QApplication::activeModalWidget() ? QApplication::activeModalWidget() : m_window.get();
}

void User::waitUntil(const std::function<bool()>& condition, const QString& what) const {
    const int patience = std::max(120'000, qEnvironmentVariableIntValue("QTEST_FUNCTION_TIMEOUT") / 2);
    if (!QTest::qWaitFor(condition, qEnvironmentVariableIsSet("CAIRN_IMPATIENT") ? 8'000 : patience))
        throw std::runtime_error(("Never saw " + what + " among:\n" + visibleText().left(3000)).toStdString());
}

QWidget* User::find(const QString& name, const QMetaObject& type) const {
    QWidget* found = nullptr;
    waitUntil(
        [&] {
            for (QWidget* widget : front()->findChildren<QWidget*>()) {
                const auto* button = qobject_cast<QAbstractButton*>(widget);
                if (widget->isVisible() && widget->isEnabled() && type.cast(widget) &&
                    (widget->accessibleName().startsWith(name) || (button && button->text() == name)))
                    found = !found || widget->accessibleName() == name ? widget : found;
            }
            return found != nullptr;
        },
        "the control " + name);
    return found;
}

void User::click(const QString& name) const {
    auto* button = find<QAbstractButton>(name);
    QTest::mouseClick(button, Qt::LeftButton, {}, {10, button->height() / 2});
}

void User::type(const QString& name, const QString& text) const {
    QWidget* field = find(name);
    field->setFocus();
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(field, Qt::Key_Delete);
    QTest::keyClicks(field, text);
    QTest::keyClick(field, Qt::Key_Tab);
}

void User::press(const QKeySequence& keys) const {
    front()->activateWindow();
    waitUntil([&] { return front()->isActiveWindow(); }, "the focus");
    QTest::keyClick(QApplication::focusWidget() ? QApplication::focusWidget() : front(), keys[0].key(),
                    keys[0].keyboardModifiers());
}

void User::choose(const QString& name, const QString& item) const {
    QWidget* chooser = find(name);
    if (auto* box = qobject_cast<QComboBox*>(chooser)) {
        waitUntil([&] { return box->findText(item, Qt::MatchContains) >= 0; }, "the item " + item);
        box->showPopup();
        box->view()->setCurrentIndex(box->model()->index(box->findText(item, Qt::MatchContains), 0));
        QTest::keyClick(box->view(), Qt::Key_Return);
        return;
    }
    qobject_cast<QPushButton*>(chooser)->menu()->popup(chooser->mapToGlobal(QPoint()));
    pick(item);
}

void User::pick(const QString& item) const {
    waitUntil([] { return qobject_cast<QMenu*>(QApplication::activePopupWidget()) != nullptr; }, "a menu");
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    for (QAction* action : menu->actions()) {
        if (action->text().startsWith(item) && action->isEnabled()) {
            menu->setActiveAction(action);
            return QTest::keyClick(menu, Qt::Key_Return);
        }
    }
    throw std::runtime_error("The menu lacks " + item.toStdString());
}

void User::openTab(const QString& title) const {
    waitUntil(
        [&] {
            for (QTabBar* bar : front()->findChildren<QTabBar*>())
                for (int tab = 0; tab < bar->count(); ++tab)
                    if (bar->isVisible() && bar->isTabEnabled(tab) && bar->tabText(tab) == title)
                        return QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(tab).center()), true;
            return false;
        },
        "the tab " + title);
}

void User::clickItem(const QString& name, const QString& text, Qt::KeyboardModifiers modifiers) const {
    auto* view = find<QAbstractItemView>(name);
    if (!view->findChild<QAbstractItemModelTester*>() && !view->inherits("QListWidget"))
        new QAbstractItemModelTester(view->model(), view);
    QModelIndexList found;
    waitUntil(
        [&] {
            return !(found = view->model()->match(view->model()->index(0, 0), Qt::DisplayRole, text, 1,
                                                  Qt::MatchExactly | Qt::MatchRecursive))
                        .empty();
        },
        "the item " + text);
    view->scrollTo(found[0]);
    const QRect place = view->visualRect(found[0]);
    QTest::mouseClick(view->viewport(), Qt::LeftButton, modifiers, {place.left() + 10, place.center().y()});
}

void User::pickFor(const QString& view, const QString& item) const {
    // Qt's own menu of these actions would run an event loop of its own, and never return to the test.
    auto* menu = new QMenu(find(view));
    menu->addActions(find(view)->actions());
    menu->popup(find(view)->mapToGlobal(QPoint()));
    pick(item);
}

void User::answerFileDialog(const Path& path) const {
    waitUntil([&] { return qobject_cast<QFileDialog*>(front()) != nullptr; }, "a file dialog");
    QWidget* dialog = front();
    dialog->findChild<QLineEdit*>("fileNameEdit")->setText(qs(path));
    QMetaObject::invokeMethod(dialog, "accept");
    QCoreApplication::processEvents();
}

void User::drop(const Path& path) const {
    QMimeData files;
    files.setUrls({QUrl::fromLocalFile(qs(path))});
    QDragEnterEvent enter({400, 300}, Qt::CopyAction, &files, Qt::LeftButton, {});
    QDropEvent release({400, 300}, Qt::CopyAction, &files, Qt::LeftButton, {});
    QApplication::sendEvent(m_window.get(), &enter);
    QApplication::sendEvent(m_window.get(), &release);
}

QString User::visibleText() const {
    QStringList texts;
    for (const QWidget* widget : front()->findChildren<QWidget*>()) {
        if (!widget->isVisible())
            continue;
        if (const auto* label = qobject_cast<const QLabel*>(widget))
            texts << label->text();
        else if (const auto* editor = qobject_cast<const QPlainTextEdit*>(widget))
            texts << editor->toPlainText();
        else if (const auto* view = qobject_cast<const QAbstractItemView*>(widget);
                 view && !view->inherits("QHeaderView"))
            texts << (view->inherits("QListWidget") ? QString() : itemsOf(*view->model()));
        else if (widget->inherits("cairn::Card") || widget->inherits("QAbstractButton"))
            texts << widget->accessibleName() + widget->property("text").toString() << widget->accessibleDescription();
    }
    texts.removeAll(QString());
    return texts.join('\n');
}

void User::see(const QString& text) const {
    waitUntil([&] { return sees(text); }, '"' + text + '"');
}

void User::waitForRun() const {
    QCoreApplication::processEvents();
    waitUntil([&] { return !bench().training().isActive() && !bench().draft().reading().isBusy(); },
              "the end of the run");
}

void User::photograph(const QString& name) const {
    if (!qEnvironmentVariableIsSet("CAIRN_SCREENSHOTS"))
        return;
    QTest::qWait(500);
    front()->grab().save(qEnvironmentVariable("CAIRN_SCREENSHOTS") + '/' + name + ".png");
}

} // namespace cairn::test
