#pragma once

#include "core/platform/file.h"

namespace cairn {

/// One folder, whatever it is called by now, and never another that has taken its name. Copies share it.
class HeldFolder {
public:
    HeldFolder() = default;
    explicit HeldFolder(const Path& folder);

    /// Leads into the folder for as long as it is held, in this process only.
    Path path() const;
    /// Its present name, or its last if it has been deleted.
    Path place() const;

private:
    std::shared_ptr<const File> m_folder;
};

/// The name that people know a path by, if it leads through a HeldFolder. Any other path stays as it is.
Path placeOf(const Path& path);
/// Whether the path that a file was opened by still leads to it.
bool isInPlace(const File& file);

} // namespace cairn
