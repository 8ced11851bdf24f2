#pragma once

#include "widgets/window/workbench.h"

#include <QMainWindow>

namespace cairn {

/// The frame around a Workbench: its docks, its remembered layout, and files that are dropped on it.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// An empty `workspace` is the one that was last used.
    explicit MainWindow(const Path& workspace = {});
    ~MainWindow() override;

    Workbench& workbench() { return m_workbench; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QDockWidget* addDock(const QString& title, const QString& name, Qt::DockWidgetArea area, QWidget* contents);
    void arrangeDocks();
    void present(bool presenting);

    Workbench m_workbench;
    QDockWidget* m_runs;
    QDockWidget* m_experiment;
    QAction* m_showsRuns;
    QAction* m_showsExperiment;
};

} // namespace cairn
