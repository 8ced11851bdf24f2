#pragma once

#include <QList>

class QAction;
class QMainWindow;

namespace cairn {

class Workbench;

void addMenus(QMainWindow& window, Workbench& workbench, const QList<QAction*>& panelSwitches);
/// The theme that the user last chose.
void applySavedTheme();

} // namespace cairn
