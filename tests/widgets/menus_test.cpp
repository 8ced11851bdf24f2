#include "tests/widgets/user.h"
#include "widgets/base/strings.h"

#include <QLineEdit>
#include <QMenu>
#include <QMenuBar>

using namespace cairn;
using test::User;

namespace {

QMenu& openMenu(const User& user, const QString& title) {
    for (QMenu* menu : user.window().menuBar()->findChildren<QMenu*>()) {
        if (menu->title() == title) {
            menu->popup(user.window().pos());
            return *menu;
        }
    }
    throw std::runtime_error("There is no menu " + title.toStdString());
}

QStringList recentFiles(const User& user) {
    QMenu& menu = openMenu(user, "Open &recent");
    QStringList items;
    for (const QAction* action : menu.actions())
        items += action->text();
    menu.close();
    return items;
}

void edit(const User& user, const QString& item) {
    openMenu(user, "&Edit");
    user.pick(item);
}

Path experimentOf(const User& user, int epochs) {
    return user.scratch().write(concat(epochs, ".toml"), concat("network = 'Linear(?, ?)'\n[data]\n"
                                                                "source = 'builtin:listings'\n[train]\nepochs = ",
                                                                epochs, '\n'));
}

} // namespace

class MenusTest : public QObject {
    Q_OBJECT
private slots:
    void undoAndRedoGoThroughTheEditsInOrder() {
        const User user;
        user.waitForRun();
        const Experiment& now = user.bench().draft().experiment();
        std::vector<Experiment> stages{now};
        // Typing a network changes it with every key, but is one edit.
        for (const auto& [field, text] : {std::pair{"Epochs", "7"}, {"Network", "Linear(?, ?)"}, {"Epochs", "9"}}) {
            user.type(field, text);
            user.waitUntil([&] { return now != stages.back(); }, "the edit");
            stages.push_back(now);
        }
        for (const int stage : {2, 1, 0}) {
            edit(user, "&Undo");
            QVERIFY(now == stages[stage]);
            QCOMPARE(user.find<QLineEdit>("Epochs")->text(), QString::number(now.epochs));
        }
        user.see("2,561 parameters");
        for (const int stage : {1, 2, 3}) {
            edit(user, "&Redo");
            QVERIFY(now == stages[stage]);
        }
    }

    void undoBringsBackTheEarlierData() {
        const User user;
        user.waitForRun();
        const Draft& draft = user.bench().draft();
        const Experiment before = draft.experiment();
        user.drop(test::sourceFile("tests/fixtures/format-1/plants.csv"));
        user.waitUntil([&] { return draft.data().spec.target == "plant"; }, "the table");
        user.press(QKeySequence::Undo);
        user.waitForRun();
        QVERIFY(draft.experiment() == before);
        QCOMPARE(draft.data().spec.source, "builtin:listings");
    }

    void theLastTenFilesAreOfferedAfterARestart() {
        User user;
        QCOMPARE(recentFiles(user), {"Nothing yet"});
        for (const int epochs : {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 5})
            user.drop(experimentOf(user, epochs));
        user.drop(user.scratch().write("broken.toml", "="));
        user.restart();

        QStringList expected;
        for (const int epochs : {5, 11, 10, 9, 8, 7, 6, 4, 3, 2})
            expected += qs(experimentOf(user, epochs));
        QCOMPARE(recentFiles(user), expected);
        openMenu(user, "Open &recent");
        user.pick(qs(experimentOf(user, 8)));
        QCOMPARE(user.find<QLineEdit>("Epochs")->text(), "8");
    }
};

CAIRN_TEST_SUITE(widgets_menus_test, MenusTest, QApplication)
#include "menus_test.moc"
