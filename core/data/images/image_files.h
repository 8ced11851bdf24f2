#pragma once

#include "core/data/images/catalogue.h"
#include "core/data/images/folder.h"

#include <set>

namespace cairn {

/// Gathers the image files below a source, each once, and keeps count of every other file.
class ImageFiles {
public:
    /// Both must outlive this.
    ImageFiles(const Folder& source, const Progress& progress) : m_source(source), m_progress(progress) {}

    /// The images at any depth below each folder, by their paths below the source. Of several paths to one file only
    /// one stays: the first of those with the fewest links. What lies beside the folders is left out.
    std::vector<std::vector<std::string>> take(const std::vector<const Folder*>& folders);
    /// Says that a folder is left out, and why.
    void skip(const Path& folder, std::string_view reason);
    /// Whole sentences about everything that was left out.
    std::vector<std::string> notes() const;

private:
    std::string nameOf(const Path& path) const;
    void countOthers(const Folder& folder);
    void dropRepeats(std::vector<std::vector<std::string>>& groups);

    const Folder& m_source;
    const Progress& m_progress;
    std::set<Path> m_counted;
    std::vector<std::string> m_skipped;
    std::vector<std::string> m_loose;
    std::vector<std::string> m_loops;
    std::vector<std::string> m_repeats;
    std::map<std::string, std::int64_t> m_othersByExtension;
};

/// Image files without classes, by their paths below `source`.
ImageList listImageFiles(const Path& source, std::vector<std::string> names);

} // namespace cairn
