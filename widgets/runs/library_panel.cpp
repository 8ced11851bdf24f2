#include "widgets/runs/library_panel.h"

#include "widgets/base/banner.h"
#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/runs/library.h"
#include "widgets/runs/run_delegate.h"

#include <QComboBox>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QSortFilterProxyModel>
#include <QTreeView>

namespace cairn {

LibraryPanel::LibraryPanel(Library& library)
    : m_library(library),
      m_sorted(new QSortFilterProxyModel(this)),
      m_tree(named(new QTreeView, tr("Runs"))),
      m_filter(named(new QLineEdit, tr("Filter the runs"))),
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

    m_filter->setPlaceholderText(tr("Filter"));
    connect(m_filter, &QLineEdit::textChanged, m_sorted, &QSortFilterProxyModel::setFilterFixedString);
    QComboBox* order =
        choice(tr("Order of the runs"), {tr("Newest"), tr("Best"), tr("Name"), tr("State")}, this, [this](int index) {
            m_sorted->setSortRole(
                std::array<int, 4>{Library::AgeRole, Library::ScoreRole, Qt::DisplayRole, Library::StateRole}[index]);
        });
    setLayout(column({row({{m_filter, 1}, order}), {m_tree, 1}, m_problem}, 8));
    setMinimumWidth(fontMetrics().averageCharWidth() * 28);
    m_actions = new RunActions(library, m_tree, m_problem);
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

void LibraryPanel::highlight(const Path& path) {
    m_wanted = path;
    m_filter->clear();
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

} // namespace cairn
