#include "core/run/library/workspace.h"

#include "core/run/logs/log_files.h"
#include "core/run/sweep/sweep.h"

#include <algorithm>
#include <ctime>

namespace cairn {
namespace {

namespace fs = std::filesystem;
using State = RunSummary::State;

constexpr int deepest = 3;
/// For each glance: how many quiet folders it looks at, and how many it looks into.
constexpr std::size_t foldersAGlance = 1000;
constexpr std::size_t runsAGlance = 50;
/// A folder with so many others in it is where new runs appear. There are few of those.
constexpr std::size_t crowd = 20;

bool holdsRunFiles(const Path& folder) {
    std::error_code unreadable;
    return fs::exists(folder / "experiment.toml", unreadable) &&
           (fs::exists(folder / "metrics.csv", unreadable) || fs::exists(folder / "latest.pt", unreadable));
}

bool isTraining(const std::optional<RunSummary>& summary) {
    return summary && summary->state == State::Training;
}

RunSummary plainSummary(const Path& folder, State state) {
    std::error_code gone;
    return {.path = folder, .state = state, .changed = fs::last_write_time(folder, gone)};
}

} // namespace

Workspace::Stamp Workspace::stampOf(const Path& path) {
    const FileStamp stamp = readStamp(path).value_or(FileStamp());
    return {stamp.changed, stamp.size};
}

std::vector<Workspace::Stamp> Workspace::stampsOfRun(const Path& folder) {
    return {stampOf(folder / "latest.pt"), stampOf(folder / "metrics.csv"), stampOf(folder / "label.toml"),
            stampOf(folder / ".lock")};
}

void Workspace::setSummary(const Path& path, Folder& folder, std::optional<RunSummary> summary, bool differs) {
    const auto stateOf = [](const auto& one) { return one ? std::optional(one->state) : std::nullopt; };
    if (!differs && stateOf(summary) == stateOf(folder.summary))
        return;
    folder.summary = std::move(summary);
    m_changed.insert(path);
    ++m_changeCount;
}

void Workspace::forget(const Path& path) {
    auto known = m_folders.extract(path);
    if (!known)
        return;
    setSummary(path, known.mapped(), {}, false);
    for (const Path& child : known.mapped().below)
        forget(child);
}

void Workspace::visit(const Path& path, int depth, const Path& sweep, const Progress& progress) {
    const auto [known, isNew] = m_folders.try_emplace(path, Folder{.depth = depth});
    Folder& folder = known->second;
    if (!isNew && folder.depth <= depth && (sweep.empty() || folder.sweep == sweep))
        return;
    folder.depth = std::min(folder.depth, depth);
    folder.sweep = sweep.empty() ? folder.sweep : sweep;
    folder.fileStamps.clear();
    read(path, folder, progress);
}

void Workspace::read(const Path& path, Folder& folder, const Progress& progress) {
    progress.check();
    folder.stamp = stampOf(path);
    // A second change within one tick of the disk's clock would leave the stamp as it is.
    folder.isRestless = std::abs(std::time(nullptr) - folder.stamp.changed.seconds) <= 2;
    std::vector<Path> below;
    bool isSweep = false;
    if (holdsRunFiles(path)) {
        const std::vector<Stamp> before = std::exchange(folder.fileStamps, stampsOfRun(path));
        // A writer's death changes no file, so a run in training is read every time.
        if (before != folder.fileStamps || isTraining(folder.summary)) {
            RunSummary summary = summariseRun(path);
            if (summary.parent.empty())
                summary.parent = folder.sweep;
            setSummary(path, folder, std::move(summary), before != folder.fileStamps);
        }
        folder.isRestless |= isTraining(folder.summary);
    } else {
        Listing listing(path);
        isSweep = Sweep::isIn(path);
        const bool isLog = std::ranges::any_of(listing.files, isLogFile) || isSplitLog(path);
        folder.fileStamps.clear();
        setSummary(path, folder,
                   isSweep || isLog ? std::optional(plainSummary(path, isSweep ? State::Sweep : State::ForeignLog))
                                    : std::nullopt,
                   false);
        if (folder.depth < deepest && (!isLog || folder.depth == 0))
            below = std::move(listing.folders);
        // The folder above may have become a split log, with no change to its own stamp.
        if (const auto above = m_folders.find(path.parent_path());
            isLog && folder.isRestless && above != m_folders.end() && path.filename() == "train")
            above->second.isRestless = true;
    }
    std::ranges::sort(below);
    for (const Path& child : std::exchange(folder.below, below))
        if (!std::ranges::binary_search(below, child))
            forget(child);
    for (const Path& child : below)
        visit(child, folder.depth + 1, isSweep ? path : Path(), progress);
}

bool Workspace::look(bool atEverything, const Progress& progress) {
    const std::int64_t before = m_changeCount;
    std::vector<Path> stale;
    std::size_t place = ++m_turn;
    for (const auto& [path, folder] : m_folders) {
        ++place;
        const auto hasTurn = [&](std::size_t each) {
            return atEverything || place % (m_folders.size() / each + 1) == 0;
        };
        const bool isLively = folder.depth == 0 || folder.below.size() > crowd;
        if (folder.isRestless || ((isLively || hasTurn(foldersAGlance)) && stampOf(path) != folder.stamp) ||
            (hasTurn(runsAGlance) && !folder.fileStamps.empty() && stampsOfRun(path) != folder.fileStamps))
            stale.push_back(path);
    }
    for (const Path& path : stale)
        if (const auto known = m_folders.find(path); known != m_folders.end())
            read(path, known->second, progress);
    for (const auto& [root, depth] : m_roots)
        visit(root, depth, {}, progress);
    return m_changeCount != before;
}

std::vector<RunSummary> Workspace::summaries() const {
    std::vector<RunSummary> all;
    for (const auto& [path, folder] : m_folders)
        if (folder.summary)
            all.push_back(*folder.summary);
    return all;
}

Workspace::Changes Workspace::takeChanges() {
    Changes changes;
    for (const Path& path : std::exchange(m_changed, {})) {
        const auto known = m_folders.find(path);
        const std::optional<RunSummary> summary = known == m_folders.end() ? std::nullopt : known->second.summary;
        if (summary)
            changes.summaries.push_back(*summary);
        else
            changes.gone.push_back(path);
    }
    return changes;
}

} // namespace cairn
