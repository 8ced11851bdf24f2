#pragma once

#include "core/run/library/workspace.h"
#include "widgets/base/job.h"

#include <QStandardItemModel>
#include <QTimer>

namespace cairn {

/// The workspace's runs as a tree, with each branch under its parent, kept up to date in the background.
class Library : public QStandardItemModel {
    Q_OBJECT

public:
    enum Role { PathRole = Qt::UserRole, SearchRole, AgeRole, ScoreRole, StateRole };

    Library();

    const Path& folder() const { return m_folder; }
    void setFolder(const Path& folder);
    /// Also lists a folder that may lie elsewhere.
    void include(const Path& folder);
    void refresh() { scan(true); }

    /// Null if it is not listed.
    const RunSummary* summaryOf(const Path& path) const;
    const RunSummary* summaryAt(const QModelIndex& index) const {
        return summaryOf(index.data(PathRole).toString().toStdString());
    }
    QModelIndex indexOf(const Path& path) const;
    std::vector<Path> interrupted() const;

signals:
    void refreshed();
    void runChanged(const cairn::Path& path);

private:
    struct Entry {
        RunSummary summary;
        QStandardItem* item = nullptr;
    };

    void scan(bool everything);
    void merge(Workspace::Changes changes);
    void arrange();

    Path m_folder;
    std::shared_ptr<Workspace> m_workspace;
    std::vector<Path> m_included;
    std::map<Path, Entry> m_entries;
    QTimer m_poll;
    Job m_scanning;
};

} // namespace cairn
