#include "widgets/runs/run_actions.h"

#include "core/base/lists.h"
#include "core/run/storage/run_lock.h"
#include "widgets/base/banner.h"
#include "widgets/base/question.h"
#include "widgets/base/strings.h"
#include "widgets/base/theme.h"
#include "widgets/runs/library.h"

#include <QAbstractItemView>
#include <QDesktopServices>
#include <QFile>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>

namespace cairn {
namespace {

/// A run itself, or any trial of a sweep.
bool isBeingWritten(const Path& folder) {
    const auto isHeld = [](const Path& run) { return RunLock::stateOf(RunFolder(run)) == RunLock::State::Held; };
    std::error_code gone;
    return isHeld(folder) || std::ranges::any_of(std::filesystem::directory_iterator(folder, gone), isHeld);
}

} // namespace

RunActions::RunActions(Library& library, QAbstractItemView* view, Banner* problem)
    : QObject(view), m_library(library), m_view(view), m_problem(problem) {
    m_view->setContextMenuPolicy(Qt::ActionsContextMenu);
    const auto add = [this](const QString& text, const QKeySequence& keys, std::size_t least, std::size_t most,
                            const std::function<void()>& act) {
        QAction* action = m_view->addAction(text, keys, this, act);
        action->setShortcutContext(Qt::WidgetShortcut);
        action->setEnabled(false);
        connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, action, [=, this] {
            const std::vector<RunSummary> runs = selection();
            action->setEnabled(runs.size() >= least && runs.size() <= most &&
                               (keys == QKeySequence::Delete || std::ranges::all_of(runs, &RunSummary::isRun)));
        });
        return action;
    };
    add(tr("Compare their best"), {}, 2, 2, [this] {
        emit compareRequested(RunFolder(selection()[0].path).best(), RunFolder(selection()[1].path).best());
    });
    add(tr("Rename…"), Qt::Key_F2, 1, 1, [this] { rename(selection()[0]); });
    add(tr("Notes…"), {}, 1, 1, [this] { editNotes(selection()[0]); });
    auto* palette = new QMenu(view);
    const QStringList names{tr("Blue"), tr("Orange"), tr("Green"), tr("Purple"),
                            tr("Sky"),  tr("Red"),    tr("Olive"), tr("Grey")};
    for (int index = 0; index < names.size(); ++index) {
        QPixmap swatch(14, 14);
        swatch.fill(seriesColour(index));
        palette->addAction(swatch, names[index], this, [=, this] {
            relabel([&](Label& label) { label.colour = seriesColour(index).name().toStdString(); });
        });
    }
    palette->addAction(tr("None"), this, [this] { relabel([](Label& label) { label.colour.clear(); }); });
    add(tr("Colour"), {}, 1, SIZE_MAX, [] {})->setMenu(palette);
    m_problem->watch(m_copying);
    add(tr("Duplicate"), {}, 1, 1, [this] {
        m_copying.start(
            tr("Copying…"), [path = selection()[0].path](const Progress&) { return duplicateRun(path); },
            [this](const Path& copy) { m_library.include(copy); });
    });
    add(tr("Show the folder"), {}, 1, 1,
        [this] { QDesktopServices::openUrl(QUrl::fromLocalFile(qs(selection()[0].path))); });
    add(tr("Move to the trash…"), QKeySequence::Delete, 1, SIZE_MAX, [this] { trash(); });
}

void RunActions::rename(const RunSummary& run) {
    auto* question = new Question(m_view, tr("Rename"), tr("The run's folder gets this name."), tr("Rename"));
    QLineEdit* name = question->addLine(tr("Name"), qs(run.path.filename()));
    name->selectAll();
    question->ask([=, this] { emit renamed(renameRun(run.path, name->text().trimmed().toStdString())); });
}

void RunActions::editNotes(const RunSummary& run) {
    auto* question = new Question(
        m_view, tr("Notes"), tr("They are kept with %1, and the filter searches them.").arg(qs(run.path.filename())),
        tr("Save"));
    auto* notes = new QPlainTextEdit(qs(run.label.notes));
    notes->setTabChangesFocus(true);
    question->addField(tr("Notes"), notes);
    question->ask([=, this] {
        Label label = readLabel(RunFolder(run.path));
        label.notes = notes->toPlainText().toStdString();
        writeLabel(RunFolder(run.path), label);
        m_library.refresh();
    });
}

void RunActions::relabel(const std::function<void(Label&)>& edit) {
    m_problem->attempt([&] {
        for (const RunSummary& run : selection()) {
            Label label = readLabel(RunFolder(run.path));
            edit(label);
            writeLabel(RunFolder(run.path), label);
        }
        return QString();
    });
    m_library.refresh();
}

void RunActions::trash() {
    const std::vector<RunSummary> runs = selection();
    const std::vector<std::string> names =
        mapped(runs, [](const RunSummary& run) { return run.path.filename().string(); });
    auto* question = new Question(m_view, tr("Move to the trash"),
                                  tr("Move %1 to the trash, with all that is inside? A branch needs its parent only "
                                     "for the epochs that they share.")
                                      .arg(qs(listed(names))),
                                  tr("Move to the trash"));
    question->ask([=, this] {
        for (const RunSummary& run : runs) {
            if (isBeingWritten(run.path))
                throw Error(tr("%1 is training. Stop it first.").arg(qs(run.path.filename())).toStdString());
            if (QFile folder(qs(run.path)); folder.exists() && !folder.moveToTrash())
                throw Error(
                    tr("%1 cannot be moved to the trash: %2").arg(qs(run.path), folder.errorString()).toStdString());
        }
        m_library.refresh();
    });
}

std::vector<RunSummary> RunActions::selection() const {
    std::vector<RunSummary> runs;
    for (const QModelIndex& index : m_view->selectionModel()->selectedRows())
        if (const RunSummary* run = m_library.summaryAt(index))
            runs.push_back(*run);
    return runs;
}

} // namespace cairn
