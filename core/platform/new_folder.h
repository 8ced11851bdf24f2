#pragma once

#include "core/platform/held_folder.h"

namespace cairn {

/// Files that appear in a folder together, or not at all. They are written under a hidden name, and what a killed
/// process left there is cleared away by the next.
class NewFolder {
public:
    /// The folder may exist, and hold other files. Throws an Error if another process is making it.
    explicit NewFolder(const Path& folder);
    NewFolder(const NewFolder&) = delete;
    NewFolder& operator=(const NewFolder&) = delete;
    ~NewFolder();

    /// Where to write the files.
    Path draft() const;
    /// Where they will be.
    Path home() const;
    /// A new folder takes one rename. One that exists gets the files one by one, ending with `last`, and until then
    /// clearUnfinished() takes them back.
    HeldFolder publish(const Path& last = {});

private:
    /// The folder itself if it exists, with no name; otherwise its parent.
    HeldFolder m_around;
    Path m_name;
    Path m_stage;
    std::unique_ptr<File> m_lock;
};

/// Takes back what a killed process had begun to publish in an existing folder.
void clearUnfinished(const Path& folder);
void createFolders(const Path& folder);

} // namespace cairn
