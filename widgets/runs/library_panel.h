#pragma once

#include "widgets/runs/run_actions.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QSortFilterProxyModel;
class QTreeView;

namespace cairn {

/// The list of runs: to sort, filter and select.
class LibraryPanel : public QWidget {
    Q_OBJECT

public:
    explicit LibraryPanel(Library& library);

    /// Highlights it as soon as it is listed, and emits nothing.
    void highlight(const Path& path);
    RunActions* runActions() const { return m_actions; }
    std::vector<RunSummary> selection() const { return m_actions->selection(); }
    QSize sizeHint() const override { return {fontMetrics().averageCharWidth() * 36, 400}; }

signals:
    void selectionChanged();

private:
    void followWanted();

    Library& m_library;
    QSortFilterProxyModel* m_sorted;
    QTreeView* m_tree;
    QLineEdit* m_filter;
    QLabel* m_empty;
    Banner* m_problem;
    RunActions* m_actions = nullptr;
    Path m_wanted;
    bool m_isHighlighting = false;
};

} // namespace cairn
