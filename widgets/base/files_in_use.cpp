#include "widgets/base/files_in_use.h"

#include "core/base/lists.h"

#include <QVariant>
#include <QWidget>

namespace cairn {
namespace {

constexpr const char* propertyName = "filesInUse";

} // namespace

void markFilesInUse(QWidget* widget, const std::vector<Path>& paths) {
    widget->setProperty(propertyName, QVariant::fromValue(paths));
}

std::vector<Path> filesInUse(const QWidget* widget) {
    std::vector<Path> paths;
    for (const QWidget* other : widget->window()->findChildren<QWidget*>())
        addNew(paths, other->property(propertyName).value<std::vector<Path>>());
    return paths;
}

} // namespace cairn
