#pragma once

#include "core/platform/new_folder.h"

#include <cstdint>
#include <vector>

namespace cairn {

/// The names of a run's files.
class RunFolder {
public:
    explicit RunFolder(const Path& path);
    /// With names that lead into that very folder, wherever it is moved to.
    explicit RunFolder(const HeldFolder& held) : m_path(held.path()) {}
    /// Throws an Error unless the folder holds a run.
    static RunFolder existing(const Path& path);

    const Path& path() const { return m_path; }
    Path experiment() const { return m_path / "experiment.toml"; }
    Path metrics() const { return m_path / "metrics.csv"; }
    Path best() const { return m_path / "best.pt"; }
    Path latest() const { return m_path / "latest.pt"; }
    /// The state that the run began from.
    Path start() const { return snapshots() / "start.pt"; }
    Path snapshots() const { return m_path / "snapshots"; }
    Path snapshot(std::int64_t epoch) const;
    Path testLooks() const { return m_path / "test_looks.csv"; }
    Path label() const { return m_path / "label.toml"; }
    Path lock() const { return m_path / ".lock"; }

    bool holdsRun() const;
    /// Throws an Error if a new run here would overwrite anything.
    void requireUnused() const;
    /// In rising order.
    std::vector<std::int64_t> snapshotEpochs() const;

private:
    Path m_path;
};

/// `folder/stem`, with a number added if that exists.
Path unusedPath(const Path& folder, std::string_view stem);
/// An unused name beside a run, for a branch from this epoch.
Path branchFolder(const Path& parent, std::int64_t epoch);
/// The run that a checkpoint or a snapshot lies in; empty if none.
Path runAround(const Path& file);

} // namespace cairn
