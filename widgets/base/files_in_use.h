#pragma once

#include "core/platform/file.h"

class QWidget;

namespace cairn {

/// Says which data, runs or checkpoints a widget is showing, in place of what it said before.
void markFilesInUse(QWidget* widget, const std::vector<Path>& paths);
/// Those of every widget in the same window, for a save that cannot know what it was made from.
std::vector<Path> filesInUse(const QWidget* widget);

} // namespace cairn
