#include "widgets/runs/library.h"

#include "core/base/lists.h"
#include "widgets/base/strings.h"
#include "widgets/runs/state_text.h"

#include <set>

namespace cairn {
namespace {

void describe(QStandardItem& item, const RunSummary& run) {
    const QString name = qs(run.path.filename());
    const double score = run.experiment.monitor == Monitor::Loss ? run.best.value : -run.best.value;
    item.setEditable(false);
    item.setText(name);
    item.setData(qs(run.path), Library::PathRole);
    item.setData(qs(concat(name.toStdString(), ' ', stateText(run.state).toStdString(), ' ', run.label.notes, ' ',
                           Path(run.experiment.data.source).filename().string(), ' ', run.experiment.recipe.optimizer)),
                 Library::SearchRole);
    const bool isTrial = run.parent == run.path.parent_path();
    item.setData(isTrial ? name.toLongLong() : -static_cast<qlonglong>(run.changed.time_since_epoch().count()),
                 Library::AgeRole);
    item.setData(std::isnan(score) ? INFINITY : score, Library::ScoreRole);
    item.setData(static_cast<int>(run.state), Library::StateRole);
    item.setToolTip(asRichText(qs(concat(run.path.string(), '\n', run.problem, joined(run.caveats, "\n"),
                                         run.caveats.empty() ? "" : "\n", run.label.notes))
                                   .trimmed()));
}

bool looksTheSame(const RunSummary& before, const RunSummary& now) {
    const auto key = [](const RunSummary& run) {
        return std::tie(run.state, run.epoch, run.label, run.problem, run.changed);
    };
    return key(before) == key(now);
}

} // namespace

Library::Library() {
    m_poll.setInterval(400);
    connect(&m_poll, &QTimer::timeout, this, [this] {
        if (!m_scanning.isBusy())
            scan(false);
    });
}

void Library::setFolder(const Path& folder) {
    m_scanning.cancel();
    m_folder = RunFolder(folder).path();
    m_workspace = std::make_shared<Workspace>(m_folder);
    m_included.clear();
    merge({.gone = mapped(m_entries, [](const auto& entry) { return entry.first; })});
    m_poll.start();
    refresh();
}

void Library::include(const Path& folder) {
    if (std::ranges::count(m_included, folder) == 0)
        m_included.push_back(folder);
    refresh();
}

void Library::scan(bool everything) {
    m_scanning.start(
        {},
        [everything, workspace = m_workspace, included = m_included](const Progress& progress) {
            for (const Path& folder : included)
                workspace->include(folder);
            everything ? workspace->refresh(progress) : workspace->glance(progress);
            return workspace->takeChanges();
        },
        [this](Workspace::Changes changes) {
            merge(std::move(changes));
            emit refreshed();
        },
        Job::Urgency::Follow);
}

void Library::merge(Workspace::Changes changes) {
    std::vector<Path> changed;
    bool isRearranged = false;
    for (RunSummary& run : changes.summaries) {
        Entry& entry = m_entries[run.path];
        const bool looksNew = !entry.item || !looksTheSame(entry.summary, run);
        isRearranged |= !entry.item || entry.summary.parent != run.parent;
        entry = {std::move(run), entry.item ? entry.item : new QStandardItem};
        if (looksNew) {
            describe(*entry.item, entry.summary);
            changed.push_back(entry.summary.path);
        }
    }
    for (const Path& path : changes.gone) {
        const auto gone = m_entries.extract(path);
        if (!gone)
            continue;
        QStandardItem* const item = gone.mapped().item;
        while (item->hasChildren())
            appendRow(item->takeRow(0));
        (item->parent() ? item->parent() : invisibleRootItem())->removeRow(item->row());
        isRearranged = true;
    }
    if (isRearranged)
        arrange();
    for (const Path& path : changed)
        emit runChanged(path);
}

void Library::arrange() {
    const auto parentOf = [this](const Path& path) {
        std::set<Path> seen{path};
        // Renaming can make two runs each other's parent.
        for (auto above = m_entries.find(m_entries[path].summary.parent); above != m_entries.end();
             above = m_entries.find(above->second.summary.parent))
            if (!seen.insert(above->first).second)
                return invisibleRootItem();
        return seen.size() > 1 ? m_entries[m_entries[path].summary.parent].item : invisibleRootItem();
    };
    std::map<QStandardItem*, QList<QStandardItem*>> arrivals;
    for (const auto& [path, entry] : m_entries) {
        QStandardItem* const wanted = parentOf(path);
        QStandardItem* const present = entry.item->parent()  ? entry.item->parent()
                                       : entry.item->model() ? invisibleRootItem()
                                                             : nullptr;
        if (present && present != wanted)
            present->takeRow(entry.item->row());
        if (present != wanted)
            arrivals[wanted].append(entry.item);
    }
    // appendRows() does not hand the model down to grandchildren, so the tree is filled from its root.
    const std::function<void(QStandardItem*)> fill = [&](QStandardItem* parent) {
        if (const auto children = arrivals.extract(parent)) {
            for (QStandardItem* child : children.mapped())
                if (child->hasChildren())
                    parent->appendRow(child);
            children.mapped().removeIf([](const QStandardItem* child) { return child->hasChildren(); });
            if (!children.mapped().empty())
                parent->appendRows(children.mapped());
        }
        for (int row = 0; row < parent->rowCount() && !arrivals.empty(); ++row)
            fill(parent->child(row));
    };
    fill(invisibleRootItem());
}

const RunSummary* Library::summaryOf(const Path& path) const {
    const auto found = m_entries.find(path);
    return found == m_entries.end() ? nullptr : &found->second.summary;
}

QModelIndex Library::indexOf(const Path& path) const {
    return m_entries.contains(path) ? m_entries.at(path).item->index() : QModelIndex();
}

std::vector<Path> Library::interrupted() const {
    std::vector<Path> paths;
    for (const auto& [path, entry] : m_entries)
        if (entry.summary.state == RunSummary::State::Interrupted)
            paths.push_back(path);
    std::ranges::sort(paths, std::greater(), [this](const Path& path) { return m_entries.at(path).summary.changed; });
    return paths;
}

} // namespace cairn
