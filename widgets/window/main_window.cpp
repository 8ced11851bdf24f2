#include "widgets/window/main_window.h"

#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/experiment/experiment_form.h"
#include "widgets/runs/library_panel.h"
#include "widgets/train/train_page.h"
#include "widgets/window/menus.h"
#include "widgets/window/pages.h"

#include <QDockWidget>
#include <QDropEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStandardPaths>
#include <QTabBar>

namespace cairn {
namespace {

Path lastWorkspace() {
    const QString usual = QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation) + "/Cairn";
    return QSettings().value("workspace", usual).toString().toStdString();
}

} // namespace

MainWindow::MainWindow(const Path& workspace)
    : m_workbench(workspace.empty() ? lastWorkspace() : workspace),
      m_runs(addDock(tr("Runs"), "runs", Qt::LeftDockWidgetArea, m_workbench.panel())),
      m_experiment(addDock(tr("Experiment"), "experiment", Qt::RightDockWidgetArea, m_workbench.form())),
      m_showsRuns(new QAction(tr("&Runs"), this)),
      m_showsExperiment(new QAction(tr("&Experiment"), this)) {
    setWindowTitle("Cairn");
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    setCentralWidget(m_workbench.pages());
    const QSettings settings;
    for (const auto& [action, key] :
         {std::pair(m_showsRuns, "showsRuns"), std::pair(m_showsExperiment, "showsExperiment")}) {
        action->setCheckable(true);
        action->setChecked(settings.value(key, true).toBool());
        connect(action, &QAction::toggled, this, [this, name = key](bool shown) {
            QSettings().setValue(name, shown);
            arrangeDocks();
        });
    }
    addMenus(*this, m_workbench, {m_showsRuns, m_showsExperiment});
    if (!restoreGeometry(settings.value("geometry").toByteArray()))
        resize(1280, 760);
    // The title bar needs room too, and only the window manager knows how much.
    if (const QSize room = screen()->availableSize() - QSize(0, 2 * fontMetrics().height());
        size() != size().boundedTo(room)) {
        resize(size().boundedTo(room));
        setWindowState(Qt::WindowMaximized);
    }
    restoreState(settings.value("docks").toByteArray());
    connect(m_workbench.pages(), &QTabWidget::currentChanged, this, &MainWindow::arrangeDocks);
    connect(m_workbench.pages(), &Pages::presentingChanged, this, &MainWindow::present);
    arrangeDocks();
    m_workbench.pages()->trainPage().setFocus();
}

MainWindow::~MainWindow() {
    // Qt would delete them only after the workbench that they refer to.
    m_workbench.pages()->disconnect();
    m_workbench.panel()->disconnect();
    delete takeCentralWidget();
    delete m_runs;
    delete m_experiment;
}

QDockWidget* MainWindow::addDock(const QString& title, const QString& name, Qt::DockWidgetArea area,
                                 QWidget* contents) {
    auto* dock = new QDockWidget(title);
    dock->setObjectName(name);
    dock->setFeatures(QDockWidget::NoDockWidgetFeatures);
    dock->setTitleBarWidget(new QWidget);
    dock->setWidget(contents);
    addDockWidget(area, dock);
    return dock;
}

void MainWindow::arrangeDocks() {
    // The other pages do not use the form, and do need its room.
    const int page = m_workbench.pages()->currentIndex();
    m_experiment->setVisible(m_showsExperiment->isChecked() && page <= Pages::Networks);
    m_runs->setVisible(m_showsRuns->isChecked() && page != Pages::Lessons);
}

void MainWindow::present(bool presenting) {
    menuBar()->setVisible(!presenting);
    m_workbench.pages()->tabBar()->setVisible(!presenting);
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
}

void MainWindow::closeEvent(QCloseEvent* event) {
    Training& training = m_workbench.training();
    if (training.session() && training.status().activity == SessionStatus::Activity::WaitingForDisk &&
        event->spontaneous() &&
        QMessageBox::warning(
            this, tr("The run is not saved"),
            tr("The disk would not take the newest epochs. If you close now, the run goes back to its last save."),
            QMessageBox::Close | QMessageBox::Cancel) != QMessageBox::Close)
        return event->ignore();
    present(false);
    QSettings settings;
    settings.setValue("geometry", saveGeometry());
    settings.setValue("docks", saveState());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile))
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    std::vector<Path> paths;
    for (const QUrl& url : event->mimeData()->urls())
        if (url.isLocalFile())
            paths.emplace_back(url.toLocalFile().toStdString());
    m_workbench.openAll(paths);
    event->acceptProposedAction();
}

} // namespace cairn
