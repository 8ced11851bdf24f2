#pragma once

#include "core/base/progress.h"
#include "core/run/library/summary.h"

#include <map>

namespace cairn {

/// The runs, sweeps and foreign logs below a folder. It polls, since a shared disk sends no notice of changes.
class Workspace {
public:
    explicit Workspace(Path folder) : m_folder(std::move(folder)) {}

    /// Also lists this folder, wherever it is.
    void include(const Path& folder);
    /// Looks again, rereads what has changed, and says whether anything had.
    bool refresh(const Progress& progress = {});
    std::vector<RunSummary> summaries() const;

private:
    /// Changes whenever the summary might.
    using Stamp = std::vector<std::int64_t>;
    struct Known {
        Stamp stamp;
        RunSummary summary;
    };

    void visit(const Path& folder, const Path& sweep, int depth, const Progress& progress);
    void note(const Path& folder, Stamp stamp, const std::function<RunSummary()>& summarise);

    Path m_folder;
    std::vector<Path> m_included;
    std::map<Path, Known> m_known;
    std::map<Path, Known> m_previous;
    bool m_changed = false;
};

} // namespace cairn
