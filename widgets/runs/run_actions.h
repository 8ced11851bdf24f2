#pragma once

#include "core/run/library/summary.h"
#include "widgets/base/job.h"

class QAbstractItemView;

namespace cairn {

class Banner;
class Library;

/// The context menu of a list of runs, which acts on those that are selected.
class RunActions : public QObject {
    Q_OBJECT

public:
    RunActions(Library& library, QAbstractItemView* view, Banner* problem);

    std::vector<RunSummary> selection() const;

signals:
    void renamed(const cairn::Path& path);
    void compareRequested(const cairn::Path& a, const cairn::Path& b);

private:
    void rename(const RunSummary& run);
    void editNotes(const RunSummary& run);
    void relabel(const std::function<void(Label&)>& edit);
    void trash();

    Library& m_library;
    QAbstractItemView* m_view;
    Banner* m_problem;
    Job m_copying;
};

} // namespace cairn
