#include "core/data/images/folder.h"

#include "core/data/images/formats/image_file.h"

#include <algorithm>
#include <map>

namespace cairn {
namespace {

using ImagesByFolder = std::map<std::string, std::vector<Path>>;

void gatherImages(const Path& path, std::vector<Path> ancestors, ImagesByFolder& images, const Progress& progress) {
    progress.check();
    const Folder folder(path);
    // A link back to a folder above would list its images over and over.
    const Path realPath = std::filesystem::canonical(path);
    if (std::ranges::find(ancestors, realPath) != ancestors.end())
        return;
    ancestors.push_back(realPath);
    images[path] = filesWhere(folder.files, isImageFile);
    for (const Path& inner : folder.folders)
        gatherImages(inner, ancestors, images, progress);
}

} // namespace

Folder::Folder(Path location) : path(std::move(location)) {
    std::error_code failure;
    for (const auto& entry : std::filesystem::directory_iterator(path, failure)) {
        const std::string name = entry.path().filename();
        std::error_code brokenLink; // It counts as a file, so that a missing image is named when it is read.
        if (!name.starts_with('.') && name != "__MACOSX")
            (entry.is_directory(brokenLink) ? folders : files).push_back(entry.path());
    }
    if (failure)
        throw Error("Cannot open the folder ", path.string(), ": ", failure.message(), '.');
    std::ranges::sort(folders, {}, &Path::native);
    std::ranges::sort(files, {}, &Path::native);
}

std::vector<Path> filesWhere(const std::vector<Path>& files, bool (*wanted)(const Path&)) {
    std::vector<Path> chosen;
    std::ranges::copy_if(files, std::back_inserter(chosen), wanted);
    return chosen;
}

std::vector<Path> imagesBelow(const Path& folder, const Progress& progress) {
    ImagesByFolder byFolder;
    gatherImages(folder, {}, byFolder, progress);
    std::vector<Path> images;
    for (auto& [path, files] : byFolder)
        std::ranges::move(files, std::back_inserter(images));
    return images;
}

} // namespace cairn
