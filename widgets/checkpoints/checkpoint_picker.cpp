#include "widgets/checkpoints/checkpoint_picker.h"

#include "widgets/base/file_dialogs.h"
#include "widgets/base/files_in_use.h"
#include "widgets/base/strings.h"

#include <QMenu>

namespace cairn {

CheckpointPicker::CheckpointPicker(const QString& name, std::function<Path()> currentRun) : QPushButton(tr("Choose…")) {
    setAccessibleName(name);
    setMenu(new QMenu(this));
    connect(menu(), &QMenu::aboutToShow, this, [this, currentRun = std::move(currentRun)] { fillMenu(currentRun()); });
}

void CheckpointPicker::setCheckpoint(const CheckpointRef& checkpoint, const QString& name) {
    markFilesInUse(this, {checkpoint.path});
    m_checkpoint = checkpoint;
    setText(asButtonText(fontMetrics().elidedText(name.isEmpty() ? qs(checkpoint.name()) : name, Qt::ElideMiddle,
                                                  fontMetrics().averageCharWidth() * 38)) +
            "  ");
    setToolTip(asRichText(qs(checkpoint.path)));
}

void CheckpointPicker::fillMenu(const Path& run) {
    menu()->clear();
    if (!run.empty())
        for (const Path& file : {RunFolder(run).best(), RunFolder(run).latest()})
            menu()->addAction(asButtonText(qs(CheckpointRef{file}.name())), this, [=, this] { pick({file}); });
    menu()->addAction(tr("A file…"), this,
                      [this] { askForCheckpoint(this, [this](const Path& file) { pick({file}); }); });
    menu()->addAction(tr("The best of another run…"), this, [=, this] {
        askForFolder(
            this, tr("Choose a run"), [this](const Path& folder) { pick({RunFolder(folder).best()}); },
            run.parent_path());
    });
}

void CheckpointPicker::pick(const CheckpointRef& checkpoint) {
    setCheckpoint(checkpoint);
    emit picked();
}

} // namespace cairn
