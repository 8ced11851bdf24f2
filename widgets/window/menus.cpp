#include "widgets/window/menus.h"

#include "core/run/version.h"
#include "widgets/base/file_dialogs.h"
#include "widgets/base/strings.h"
#include "widgets/base/theme.h"
#include "widgets/lessons/lessons_page.h"
#include "widgets/plots/figure.h"
#include "widgets/train/train_page.h"
#include "widgets/window/manual.h"
#include "widgets/window/pages.h"
#include "widgets/window/workbench.h"

#include <QActionGroup>
#include <QApplication>
#include <QMainWindow>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>

namespace cairn {
namespace {

class Menus {
    Q_DECLARE_TR_FUNCTIONS(cairn::Menus)

public:
    static void addRecent(QMenu& file, Workbench& bench) {
        QMenu* recent = file.addMenu(tr("Open &recent"));
        QObject::connect(recent, &QMenu::aboutToShow, &bench, [recent, &bench] {
            recent->clear();
            for (const QString& path : QSettings().value("recent").toStringList())
                recent->addAction(asButtonText(path), &bench, [path, &bench] { bench.open(path.toStdString()); });
            if (recent->isEmpty())
                recent->addAction(tr("Nothing yet"))->setEnabled(false);
        });
        QObject::connect(&bench, &Workbench::opened, recent, [](const Path& path) {
            QStringList paths = QStringList{qs(path)} + QSettings().value("recent").toStringList();
            paths.removeDuplicates();
            QSettings().setValue("recent", QStringList(paths.mid(0, 10)));
        });
    }

    static void addFile(QMainWindow& window, Workbench& bench) {
        QMenu* menu = window.menuBar()->addMenu(tr("&File"));
        const PathTaker open = [&bench](const Path& path) { bench.open(path); };
        menu->addAction(tr("&Open…"), QKeySequence::Open, &bench, [&window, open] {
            askForFile(&window, tr("Open an experiment, a checkpoint, a table or Python source"), {}, open);
        });
        menu->addAction(tr("Open &folder…"), tr("Ctrl+Shift+O"), &bench,
                        [&window, open] { askForFolder(&window, tr("Open a run, images or a training log"), open); });
        addRecent(*menu, bench);
        menu->addAction(tr("&Load state dict…"), tr("Ctrl+L"), &bench,
                        [&] { askForCheckpoint(&window, [&](const Path& file) { bench.loadStateDict(file); }); });
        menu->addSeparator();
        menu->addAction(tr("&Save experiment…"), QKeySequence::Save, &bench, [&] {
            askWhereToSave(&window, "experiment", tr("Experiments (*.toml)"),
                           [&](const Path& file) { bench.saveExperiment(file); });
        });
        menu->addAction(tr("Save &plot…"), tr("Ctrl+E"), &bench, [&] {
            QList<Figure*> figures = bench.pages()->currentWidget()->findChildren<Figure*>();
            figures.removeIf([](const Figure* figure) { return !figure->isVisible(); });
            if (!figures.empty())
                std::ranges::max(figures, {}, &QWidget::hasFocus)->askToSave();
        });
        menu->addSeparator();
        menu->addAction(tr("Choose &workspace…"), &bench, [&] {
            askForFolder(&window, tr("The folder for runs"), [&](const Path& folder) {
                QSettings().setValue("workspace", qs(folder));
                bench.library().setFolder(folder);
            });
        });
        menu->addAction(tr("&Quit"), tr("Ctrl+Q"), &window, &QWidget::close);
    }

    static void addEditAndRun(QMainWindow& window, Workbench& bench) {
        QMenu* edit = window.menuBar()->addMenu(tr("&Edit"));
        QAction* undo = bench.draft().history().createUndoAction(edit, tr("&Undo"));
        QAction* redo = bench.draft().history().createRedoAction(edit, tr("&Redo"));
        undo->setShortcuts(QKeySequence::Undo);
        redo->setShortcuts(QKeySequence::Redo);
        edit->addActions({undo, redo});

        QMenu* run = window.menuBar()->addMenu(tr("&Run"));
        run->addActions(bench.pages()->trainPage().commands());
        run->addSeparator();
        run->addAction(tr("New s&weep…"), tr("Ctrl+Shift+R"), &bench, &Workbench::newSweep);
    }

    static void addView(QMainWindow& window, Workbench& bench, const QList<QAction*>& panelSwitches) {
        QMenu* menu = window.menuBar()->addMenu(tr("&View"));
        Pages* const pages = bench.pages();
        for (int tab = 0; tab < pages->count(); ++tab)
            menu->addAction(pages->tabText(tab), QString("Ctrl+%1").arg(tab + 1), pages,
                            [=] { pages->setCurrentIndex(tab); });
        menu->addAction(tr("&Present the lesson"), Qt::Key_F5, pages, [=] { pages->goLessons().setPresenting(true); });
        menu->addSeparator();
        menu->addActions(panelSwitches);
        menu->addSeparator();
        auto* themes = new QActionGroup(menu);
        for (const QString& name : {tr("S&ystem theme"), tr("&Light"), tr("&Dark")}) {
            const auto theme = static_cast<int>(themes->actions().size());
            QAction* action = themes->addAction(menu->addAction(name, menu, [theme] {
                QSettings().setValue("theme", theme);
                applySavedTheme();
            }));
            action->setCheckable(true);
            action->setChecked(QSettings().value("theme").toInt() == theme);
        }
    }

    static void addHelp(QMainWindow& window, Workbench& bench) {
        QMenu* menu = window.menuBar()->addMenu(tr("&Help"));
        menu->addAction(tr("&Manual"), QKeySequence::HelpContents, &window, [&] {
            Manual* manual = window.findChild<Manual*>() ? window.findChild<Manual*>() : new Manual(&window);
            manual->show();
            manual->activateWindow();
        });
        menu->addAction(tr("&Lessons"), &bench, [&] { bench.pages()->goLessons(); });
        menu->addAction(tr("&About Cairn"), &window, [&] {
            QMessageBox::about(
                &window, tr("About Cairn"),
                asRichText(qs(versionText()) + tr("\n\nCairn is free software under the GNU General Public License, "
                                                  "version 3 or later, and comes with no warranty.")));
        });
    }
};

} // namespace

void addMenus(QMainWindow& window, Workbench& workbench, const QList<QAction*>& panelSwitches) {
    Menus::addFile(window, workbench);
    Menus::addEditAndRun(window, workbench);
    Menus::addView(window, workbench, panelSwitches);
    Menus::addHelp(window, workbench);
}

void applySavedTheme() {
    applyTheme(static_cast<Theme>(std::clamp(QSettings().value("theme").toInt(), 0, 2)));
}

} // namespace cairn
