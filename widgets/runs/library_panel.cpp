#include "widgets/runs/library_panel.h"

#include "widgets/base/banner.h"
#include "widgets/base/building.h"
#include "widgets/base/question.h"
#include "widgets/base/strings.h"
#include "widgets/base/theme.h"
#include "widgets/runs/library.h"
#include "widgets/runs/run_delegate.h"

#include <QComboBox>
#include <QDesktopServices>
#include <QFile>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QScopedValueRollback>
#include <QSortFilterProxyModel>
#include <QTreeView>

namespace cairn {

LibraryPanel::LibraryPanel(Library& library)
    : m_library(library),
      m_sorted(new QSortFilterProxyModel(this)),
      m_tree(named(new QTreeView, tr("Runs"))),
      m_empty(hint({})),
      m_problem(new Banner) {
    m_sorted->setSourceModel(&library);
    m_sorted->setRecursiveFilteringEnabled(true);
    m_sorted->setAutoAcceptChildRows(true);
    m_sorted->setFilterRole(Library::SearchRole);
    m_sorted->setFilterCaseSensitivity(Qt::CaseInsensitive);
    m_sorted->setSortRole(Library::AgeRole);
    m_sorted->sort(0);
    m_tree->setModel(m_sorted);
    m_tree->setItemDelegate(new RunDelegate(library, this));
    m_tree->setHeaderHidden(true);
    m_tree->setUniformRowHeights(true);
    m_tree->setIndentation(13);
    m_tree->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_tree->setLayout(column({m_empty}));
    m_empty->setMargin(6);
    m_empty->setAttribute(Qt::WA_TransparentForMouseEvents);

    auto* filter = named(new QLineEdit, tr("Filter the runs"));
    filter->setPlaceholderText(tr("Filter"));
    connect(filter, &QLineEdit::textChanged, m_sorted, &QSortFilterProxyModel::setFilterFixedString);
    QComboBox* order =
        choice(tr("Order of the runs"), {tr("Newest"), tr("Best"), tr("Name"), tr("State")}, this, [this](int index) {
            m_sorted->setSortRole(
                std::array<int, 4>{Library::AgeRole, Library::ScoreRole, Qt::DisplayRole, Library::StateRole}[index]);
        });
    setLayout(column({row({{filter, 1}, order}), {m_tree, 1}, m_problem}, 8));
    setMinimumWidth(fontMetrics().averageCharWidth() * 28);
    addActions();
    connect(m_tree->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& added, const QItemSelection& removed) {
                // Qt also reports a selection that has only moved down, to make room for a new run.
                if (m_isHighlighting || (added.empty() && removed.empty()))
                    return;
                m_wanted.clear();
                emit selectionChanged();
            });
    connect(&library, &Library::refreshed, this, &LibraryPanel::followWanted);
}

void LibraryPanel::addActions() {
    m_tree->setContextMenuPolicy(Qt::ActionsContextMenu);
    const auto add = [this](const QString& text, const QKeySequence& keys, std::size_t least, std::size_t most,
                            const std::function<void()>& act) {
        QAction* action = m_tree->addAction(text, keys, this, act);
        action->setShortcutContext(Qt::WidgetShortcut);
        action->setEnabled(false);
        connect(m_tree->selectionModel(), &QItemSelectionModel::selectionChanged, action, [=, this] {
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
    auto* palette = new QMenu(this);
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
    auto* copying = new Job;
    copying->setParent(this);
    m_problem->watch(*copying);
    add(tr("Duplicate"), {}, 1, 1, [=, this] {
        copying->start(
            tr("Copying…"), [path = selection()[0].path](const Progress&) { return duplicateRun(path); },
            [this](const Path& copy) { m_library.include(copy); });
    });
    add(tr("Show the folder"), {}, 1, 1,
        [this] { QDesktopServices::openUrl(QUrl::fromLocalFile(qs(selection()[0].path))); });
    add(tr("Move to the trash…"), QKeySequence::Delete, 1, SIZE_MAX, [this] { trash(); });
}

std::vector<RunSummary> LibraryPanel::selection() const {
    std::vector<RunSummary> runs;
    for (const QModelIndex& index : m_tree->selectionModel()->selectedRows())
        if (const RunSummary* run = m_library.summaryAt(index))
            runs.push_back(*run);
    return runs;
}

void LibraryPanel::highlight(const Path& path) {
    m_wanted = path;
    m_library.include(path);
    followWanted();
}

void LibraryPanel::followWanted() {
    m_empty->setText(tr("Runs appear here, as folders in\n%1").arg(qs(m_library.folder())));
    m_empty->setVisible(m_library.rowCount() == 0);
    if (const QModelIndex index = m_sorted->mapFromSource(m_library.indexOf(m_wanted)); index.isValid()) {
        const QScopedValueRollback quiet(m_isHighlighting, true);
        m_wanted.clear();
        m_tree->selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect);
        m_tree->scrollTo(index);
    }
}

void LibraryPanel::rename(const RunSummary& run) {
    auto* question = new Question(this, tr("Rename"), tr("The run's folder gets this name."), tr("Rename"));
    QLineEdit* name = question->addLine(tr("Name"), qs(run.path.filename()));
    name->selectAll();
    question->ask([=, this] { emit renamed(renameRun(run.path, name->text().trimmed().toStdString())); });
}

void LibraryPanel::editNotes(const RunSummary& run) {
    auto* question = new Question(
        this, tr("Notes"), tr("They are kept with %1, and the filter searches them.").arg(qs(run.path.filename())),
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

void LibraryPanel::relabel(const std::function<void(Label&)>& edit) {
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

void LibraryPanel::trash() {
    const std::vector<RunSummary> runs = selection();
    std::vector<std::string> names;
    names.reserve(runs.size());
    for (const RunSummary& run : runs)
        names.push_back(run.path.filename().string());
    auto* question = new Question(this, tr("Move to the trash"),
                                  tr("Move %1 to the trash, with all that is inside? A branch needs its parent only "
                                     "for the epochs that they share.")
                                      .arg(qs(listed(names))),
                                  tr("Move to the trash"));
    question->ask([=, this] {
        for (const RunSummary& run : runs) {
            if (RunLock::stateOf(RunFolder(run.path)) == RunLock::State::Held)
                throw Error(tr("%1 is training. Stop it first.").arg(qs(run.path.filename())).toStdString());
            if (QFile folder(qs(run.path)); folder.exists() && !folder.moveToTrash())
                throw Error(
                    tr("%1 cannot be moved to the trash: %2").arg(qs(run.path), folder.errorString()).toStdString());
        }
        m_library.refresh();
    });
}

} // namespace cairn
