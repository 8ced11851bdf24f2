#pragma once

#include "core/base/progress.h"
#include "core/run/library/summary.h"

#include <map>
#include <set>

namespace cairn {

/// The runs, sweeps and foreign logs below a folder. It polls, since a shared disk sends no notice of changes.
class Workspace {
public:
    struct Changes {
        /// New, or read again.
        std::vector<RunSummary> summaries;
        std::vector<Path> gone;
    };

    explicit Workspace(const Path& folder) : m_roots{{folder, 0}} {}

    /// Also lists this folder, wherever it is.
    void include(const Path& folder) { m_roots.try_emplace(folder, 1); }
    /// Looks at everything, rereads what has changed, and says whether anything had.
    bool refresh(const Progress& progress = {}) { return look(true, progress); }
    /// The same at a cost that hardly grows with the workspace, for calling on a timer. It always looks where a change
    /// is likely, and at the rest in turn.
    bool glance(const Progress& progress = {}) { return look(false, progress); }
    std::vector<RunSummary> summaries() const;
    /// Since the last call.
    Changes takeChanges();

private:
    /// Changes whenever the file does.
    struct Stamp {
        FileStamp::Time changed;
        std::size_t size = 0;

        bool operator==(const Stamp&) const = default;
    };

    struct Folder {
        int depth = 0;
        /// To be read again whatever its stamps say.
        bool isRestless = true;
        std::vector<Path> below;
        Stamp stamp;
        /// Those of a run's files, which can change without their folder.
        std::vector<Stamp> fileStamps;
        /// The sweep that it lies in.
        Path sweep;
        std::optional<RunSummary> summary;
    };

    static Stamp stampOf(const Path& path);
    static std::vector<Stamp> stampsOfRun(const Path& folder);

    bool look(bool atEverything, const Progress& progress);
    void visit(const Path& path, int depth, const Path& sweep, const Progress& progress);
    void read(const Path& path, Folder& folder, const Progress& progress);
    void setSummary(const Path& path, Folder& folder, std::optional<RunSummary> summary, bool differs);
    void forget(const Path& path);

    /// With their depths.
    std::map<Path, int> m_roots;
    std::map<Path, Folder> m_folders;
    std::set<Path> m_changed;
    std::int64_t m_changeCount = 0;
    std::size_t m_turn = 0;
};

} // namespace cairn
