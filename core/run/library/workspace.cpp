#include "core/run/library/workspace.h"

#include "core/run/logs/foreign_log.h"
#include "core/run/sweep/sweep.h"

#include <algorithm>
#include <sys/stat.h>

namespace cairn {
namespace {

namespace fs = std::filesystem;
using State = RunSummary::State;

constexpr int deepest = 3;

std::vector<std::int64_t> stampOf(const Path& folder, std::initializer_list<const char*> files) {
    std::vector<std::int64_t> stamp;
    for (const char* file : files) {
        struct stat status{};
        ::stat((folder / file).c_str(), &status);
        stamp.insert(stamp.end(), {status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_size});
    }
    return stamp;
}

RunSummary plainSummary(const Path& folder, State state) {
    std::error_code gone;
    return {.path = folder, .state = state, .changed = fs::last_write_time(folder, gone)};
}

} // namespace

void Workspace::include(const Path& folder) {
    if (std::ranges::count(m_included, folder) == 0)
        m_included.push_back(folder);
}

void Workspace::note(const Path& folder, Stamp stamp, const std::function<RunSummary()>& summarise) {
    auto known = m_previous.extract(folder);
    // A writer's death changes no file, so a run in training is read every time.
    if (known && known.mapped().stamp == stamp && known.mapped().summary.state != State::Training) {
        m_known.insert(std::move(known));
        return;
    }
    RunSummary summary = summarise();
    m_changed |= !known || known.mapped().stamp != stamp || known.mapped().summary.state != summary.state;
    m_known[folder] = {std::move(stamp), std::move(summary)};
}

void Workspace::visit(const Path& folder, const Path& sweep, int depth, const Progress& progress) {
    progress.check();
    if (m_known.contains(folder))
        return;
    std::error_code unreadable;
    if (fs::exists(folder / "experiment.toml", unreadable) &&
        (fs::exists(folder / "metrics.csv", unreadable) || fs::exists(folder / "latest.pt", unreadable))) {
        note(folder, stampOf(folder, {"latest.pt", "metrics.csv", "label.toml", ".lock"}), [&] {
            RunSummary summary = summariseRun(folder);
            if (summary.parent.empty())
                summary.parent = sweep;
            return summary;
        });
        return;
    }
    const bool isSweep = Sweep::isIn(folder);
    std::vector<Path> below;
    bool isLog = false;
    for (fs::directory_iterator entry(folder, unreadable), end; !unreadable && entry != end;
         entry.increment(unreadable)) {
        if (std::error_code gone; !entry->is_directory(gone))
            isLog |= isLogFile(entry->path());
        else if (!entry->path().filename().string().starts_with('.'))
            below.push_back(entry->path());
    }
    if (isSweep || isLog)
        note(folder, {isSweep}, [&] { return plainSummary(folder, isSweep ? State::Sweep : State::ForeignLog); });
    if (depth < deepest && (!isLog || depth == 0))
        for (const Path& child : below)
            visit(child, isSweep ? folder : Path(), depth + 1, progress);
}

bool Workspace::refresh(const Progress& progress) {
    m_previous = std::exchange(m_known, {});
    m_changed = false;
    visit(m_folder, {}, 0, progress);
    for (const Path& folder : m_included)
        visit(folder, {}, deepest - 1, progress);
    return m_changed || !m_previous.empty();
}

std::vector<RunSummary> Workspace::summaries() const {
    std::vector<RunSummary> all;
    all.reserve(m_known.size());
    for (const auto& [folder, known] : m_known)
        all.push_back(known.summary);
    return all;
}

} // namespace cairn
