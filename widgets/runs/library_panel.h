#pragma once

#include "core/run/library/summary.h"

#include <QWidget>

class QLabel;
class QSortFilterProxyModel;
class QTreeView;

namespace cairn {

class Banner;
class Library;

/// The list of runs: to sort, filter, select and tidy.
class LibraryPanel : public QWidget {
    Q_OBJECT

public:
    explicit LibraryPanel(Library& library);

    /// Highlights it as soon as it is listed, and emits nothing.
    void highlight(const Path& path);
    std::vector<RunSummary> selection() const;
    QSize sizeHint() const override { return {fontMetrics().averageCharWidth() * 36, 400}; }

signals:
    void selectionChanged();
    void renamed(const cairn::Path& path);
    void compareRequested(const cairn::Path& a, const cairn::Path& b);

private:
    void addActions();
    void rename(const RunSummary& run);
    void editNotes(const RunSummary& run);
    void relabel(const std::function<void(Label&)>& edit);
    void trash();
    void followWanted();

    Library& m_library;
    QSortFilterProxyModel* m_sorted;
    QTreeView* m_tree;
    QLabel* m_empty;
    Banner* m_problem;
    Path m_wanted;
    bool m_isHighlighting = false;
};

} // namespace cairn
