#include "tests/widgets/user.h"
#include "widgets/base/strings.h"
#include "widgets/window/application.h"
#include "widgets/window/pages.h"

#include <QAbstractButton>
#include <QListWidget>
#include <QScreen>
#include <QTextBlock>
#include <QTextBrowser>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

using namespace cairn;
using test::User;

/// The habits that a desktop program is expected to have.
class DesktopTest : public QObject {
    Q_OBJECT

    /// Controls that are cut off, that Tab does not reach, or that a screen reader could not name.
    static QStringList faultsOf(const QWidget& window) {
        QStringList faults;
        for (const QWidget* widget : window.findChildren<QWidget*>()) {
            const QWidget* const parent = widget->parentWidget();
            const auto* const button = qobject_cast<const QAbstractButton*>(widget);
            const bool isControl = button || widget->inherits("QComboBox") || widget->inherits("QLineEdit") ||
                                   widget->inherits("QSlider") || widget->inherits("QPlainTextEdit") ||
                                   widget->inherits("QAbstractItemView") || widget->inherits("cairn::Figure");
            const bool isPart = widget->inherits("QHeaderView") || parent->inherits("QComboBox") ||
                                parent->inherits("QLineEdit") || parent->inherits("QAbstractSpinBox");
            if (!widget->isVisible() || !isControl || isPart)
                continue;
            const QString name =
                widget->accessibleName().isEmpty() && button ? button->text() : widget->accessibleName();
            if (name.isEmpty())
                faults << QString("A %1 has no name").arg(widget->metaObject()->className());
            if (!(widget->focusPolicy() & Qt::TabFocus))
                faults << name + " is out of the keyboard's reach";
            if (!parent->rect().contains(widget->geometry()) ||
                (button && button->width() < button->sizeHint().width()))
                faults << name + " is cut off";
        }
        return faults;
    }

private slots:
    void everyPageFitsASmallScreenAndWorksByKeyboard() {
        const User user;
        user.drop(user.trainInTerminal(
            "a run with a very long name, such as people do give to the runs that they care about"));
        user.see("finished");
        const QStringList signs{"finished",  "rows to fit",        "2,561 parameters",
                                "Scored on", "standard deviation", "Mean absolute error",
                                "Run"};
        for (int tab = 0; tab < user.bench().pages()->count(); ++tab) {
            user.press(QKeySequence(QString("Ctrl+%1").arg(tab + 1)));
            QCOMPARE(user.bench().pages()->currentIndex(), tab);
            user.see(signs[tab]);
            QTest::qWait(100);
            QVERIFY2(QRect(0, 0, 1280, 690).contains(QRect({}, user.window().minimumSizeHint())),
                     qPrintable(signs[tab]));
            QCOMPARE(faultsOf(user.window()).join('\n'), "");
        }
    }

    void theKeyboardSteersARun() {
        const User user;
        user.see("18 inputs");
        user.type("Epochs", "100000000");
        user.press(Qt::Key_F7);
        user.see("paused  ·  epoch 1 of");
        user.press(Qt::Key_F6);
        user.see("training  ·");
        user.press(QKeySequence("Ctrl+."));
        user.see("stopped  ·");
        user.press(Qt::Key_F8);
        user.see("training  ·");
    }

    void aWindowTooLargeForTheScreenIsMaximised() {
        const User user;
        user.window().resize(user.window().screen()->availableSize());
        user.window().close();
        const MainWindow again(user.workspace());
        QVERIFY(again.isMaximized());
        QVERIFY(again.height() < again.screen()->availableSize().height());
    }

    void theManualHasEveryPage() {
        const User user;
        user.press(QKeySequence::HelpContents);
        const auto* contents = user.find<QListWidget>("Contents of the manual");
        QCOMPARE(contents->count(), QDir(qs(test::sourceFile("docs"))).entryList({"*.md"}).size());
        auto* page = user.find<QTextBrowser>("Page of the manual");
        QVERIFY(page->toPlainText().contains("The star is the best epoch"));
        page->setSource(QUrl("experiments.md#networks"));
        QCOMPARE(contents->currentRow(), 1);
        QCOMPARE(page->cursorForPosition({20, 4}).block().text(), "Networks");
    }

    void aFailureThatNoPageCatchesIsShown() {
        const User user;
        // Unlike permissions, a loop of links also stops root from looking inside.
        std::filesystem::create_symlink(user.workspace(), user.workspace());
        user.see("18 inputs");
#ifdef __SANITIZE_ADDRESS__
        // Qt Widgets is built without exceptions, so one that passes through it leaks the mouse event.
        const __lsan::ScopedDisabler excused;
#endif
        user.click("Train");
        user.see("symbolic links");
    }
};

CAIRN_TEST_SUITE(widgets_desktop_test, DesktopTest, Application)
#include "desktop_test.moc"
