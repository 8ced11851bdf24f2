#pragma once

#include "core/data/images/catalogue.h"
#include "core/data/images/folder.h"

namespace cairn {

/// Which folders are parts of the data, and which are classes.
struct Layout {
    struct Part {
        ImagePart role;
        /// The folder to name in messages.
        Path origin;
        /// Each class's name, and the folder of its images.
        std::vector<std::pair<std::string, const Folder*>> classes;
    };

    std::vector<Part> parts;
    /// Folders beside the parts.
    std::vector<Path> unused;
    std::vector<std::string> notes;
};

/// Goes by the names of the folders in `root` and by what they hold. Throws an Error if they could as well be parts
/// as classes. The result points into `root`.
Layout layoutOf(const Folder& root, const Progress& progress);

} // namespace cairn
