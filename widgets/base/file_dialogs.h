#pragma once

#include "core/platform/file.h"

class QString;
class QWidget;

namespace cairn {

using PathTaker = std::function<void(const Path&)>;

// Each returns at once, and calls `take` unless the user cancels.
void askForFile(QWidget* parent, const QString& title, const QString& filter, const PathTaker& take);
void askForFolder(QWidget* parent, const QString& title, const PathTaker& take, const Path& start = {});
/// `filter` offers formats, if there are any; the name gets the chosen one's ending if it has none.
void askWhereToSave(QWidget* parent, const QString& name, const QString& filter, const PathTaker& take);
void askWhereToSaveWeights(QWidget* parent, const QString& name, const PathTaker& take);
void askForCheckpoint(QWidget* parent, const PathTaker& take);
void askForSource(QWidget* parent, const PathTaker& take);
/// Offers a table or a folder of images first.
void askForData(QWidget* parent, const PathTaker& take);

} // namespace cairn
