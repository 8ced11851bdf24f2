#include "widgets/base/file_dialogs.h"

#include <QAbstractButton>
#include <QApplication>
#include <QFileDialog>
#include <QMenu>
#include <QSettings>

namespace cairn {
namespace {

QFileDialog* dialogFor(QWidget* parent, const QString& title, const QString& filter, const PathTaker& take) {
    auto* dialog = new QFileDialog(parent, title, QSettings().value("folder").toString(), filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(
        dialog, &QFileDialog::fileSelected, parent,
        [take](const QString& path) {
            QSettings().setValue("folder", QFileInfo(path).path());
            take(path.toStdString());
        },
        Qt::QueuedConnection);
    return dialog;
}

} // namespace

void askForFile(QWidget* parent, const QString& title, const QString& filter, const PathTaker& take) {
    QFileDialog* dialog =
        dialogFor(parent, title, (filter.isEmpty() ? filter : filter + ";;") + QObject::tr("All files (*)"), take);
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->open();
}

void askForFolder(QWidget* parent, const QString& title, const PathTaker& take, const Path& start) {
    QFileDialog* dialog = dialogFor(parent, title, {}, take);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    if (!start.empty())
        dialog->setDirectory(QString::fromStdString(start));
    dialog->open();
}

void askWhereToSave(QWidget* parent, const QString& name, const QString& filter, const PathTaker& take) {
    QFileDialog* dialog = dialogFor(parent, QObject::tr("Save as"), filter, take);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    const auto followFormat = [dialog](const QString& format) {
        dialog->setDefaultSuffix(format.section('.', -1).remove(')'));
    };
    followFormat(filter.section(";;", 0, 0));
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, followFormat);
    dialog->selectFile(name);
    dialog->open();
}

void askWhereToSaveWeights(QWidget* parent, const QString& name, const PathTaker& take) {
    askWhereToSave(parent, name, "PyTorch (*.pt);;safetensors (*.safetensors)", take);
}

void askForCheckpoint(QWidget* parent, const PathTaker& take) {
    askForFile(parent, QObject::tr("Choose a checkpoint"),
               QObject::tr("Checkpoints (*.pt *.pth *.ckpt *.safetensors *.tar *.th *.pkl *.bin)"), take);
}

void askForSource(QWidget* parent, const PathTaker& take) {
    askForFile(parent, QObject::tr("Choose a network's source"), QObject::tr("Python (*.py *.ipynb)"), take);
}

void askForData(QWidget* parent, const PathTaker& take) {
    auto* menu = new QMenu(parent);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(QObject::tr("A table or a file…"), parent,
                    [=] { askForFile(parent, QObject::tr("Choose the data"), {}, take); });
    menu->addAction(QObject::tr("A folder of images…"), parent,
                    [=] { askForFolder(parent, QObject::tr("Choose the images"), take); });
    // Under the button that asked, since someone at the keyboard may have left the pointer anywhere.
    const QWidget* const asker = QApplication::focusWidget();
    menu->popup(qobject_cast<const QAbstractButton*>(asker) ? asker->mapToGlobal(QPoint(0, asker->height()))
                                                            : QCursor::pos());
}

} // namespace cairn
