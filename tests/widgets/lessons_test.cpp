#include "core/lesson/lesson.h"
#include "tests/widgets/user.h"
#include "widgets/base/strings.h"
#include "widgets/lessons/lessons_page.h"
#include "widgets/window/pages.h"

#include <QLabel>
#include <QSignalSpy>

using namespace cairn;
using test::User;

class LessonsTest : public QObject {
    Q_OBJECT

private slots:
    void givesEveryLesson() {
        const User user;
        LessonsPage& page = user.bench().pages()->goLessons();
        const QSignalSpy performed(&page, &LessonsPage::stepPerformed);
        for (const Lesson& lesson : builtinLessons()) {
            for (std::size_t step = 0; step < lesson.steps.size(); ++step) {
                user.see(qs(lesson.steps[step].title));
                const qsizetype before = performed.size();
                user.press(Qt::Key_Right);
                user.waitUntil([&] { return performed.size() > before; }, "the outcome");
                QVERIFY(!user.find<QLabel>("Finding")->text().contains('{'));
                user.photograph(qs(concat("lesson-", lesson.name, '-', step + 1)));
                user.press(Qt::Key_Right);
            }
        }
        user.drop(user.scratch().write("mine.toml", "title = 'Mine'\n[[step]]\ntitel = 'x'\n"));
        user.see("mine.toml, line 3");
    }

    void teachesOnTheTeachersTable() {
        const User user;
        std::string table = "length,width,weight,kind\n";
        for (int row = 0; row < 150; ++row)
            table += concat(row * 7 % 31, ',', row * 11 % 23, ',', row % 13, ',',
                            row * 7 % 31 > row * 11 % 23 ? "long\n" : "wide\n");
        user.drop(user.scratch().write("leaves.csv", table));
        user.see("3 inputs → 2 classes");
        user.openTab("Lessons");
        user.choose("Lesson", "Playground");
        user.click("On my table");
        user.choose("The other", "length");
        user.click("Use these");
        user.see("Choose two different columns");
        user.choose("The other", "width");
        user.click("Use these");
        user.click("Run");
        user.find("Finding");
        QVERIFY(!user.sees("Data\nHidden units"));
        user.photograph("playground-own");
        user.click("Open in workbench");
        user.see("2 inputs → 2 classes");
        QCOMPARE(user.bench().draft().experiment().data.ignore, std::vector<std::string>{"weight"});
    }
};

CAIRN_TEST_SUITE(widgets_lessons_test, LessonsTest, QApplication)
#include "lessons_test.moc"
