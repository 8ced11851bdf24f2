#include "core/data/images/folder.h"

#include "core/data/images/formats/image_file.h"

#include <algorithm>
#include <set>

namespace cairn {
namespace {

namespace fs = std::filesystem;

void gather(const Folder& folder, std::set<Path>& entered, std::vector<const Folder*>& found,
            const Progress& progress) {
    progress.check();
    if (!entered.insert(folder.realPath).second)
        return;
    found.push_back(&folder);
    for (const Path& inner : folder.folders)
        gather(folder.open(inner), entered, found, progress);
    // Format 1 enters a folder again by each link that is not itself below it.
    if (folder.format1)
        entered.erase(folder.realPath);
}

} // namespace

Folder::Folder(Path location, bool format1, const Folder* parent)
    : path(std::move(location)), format1(format1), parent(parent) {
    std::error_code failure;
    const fs::directory_iterator entries(path, failure);
    if (failure)
        throw Error("Cannot open the folder ", path.string(), ": ", failure.message(), '.');
    realPath = fs::canonical(path);
    for (const fs::directory_entry& entry : entries) {
        const std::string name = entry.path().filename();
        if (name.starts_with('.') || name == "__MACOSX")
            continue;
        std::error_code brokenLink; // It counts as a file, so that a missing image is named when it is read.
        if (!entry.is_directory(brokenLink))
            ((format1 ? hasTorchvisionExtension : isImageFile)(entry) ? images : otherFiles).push_back(entry);
        else
            (!format1 && entry.is_symlink() && liesBelow(fs::canonical(entry)) ? loops : folders).push_back(entry);
    }
    for (std::vector<Path>* const list : {&folders, &images, &otherFiles, &loops})
        std::ranges::sort(*list, {}, &Path::native);
}

const Folder& Folder::open(const Path& inner) const {
    std::unique_ptr<const Folder>& opened = m_opened[inner];
    if (!opened)
        opened = std::make_unique<const Folder>(inner, format1, this);
    return *opened;
}

bool Folder::liesBelow(const Path& target) const {
    return (realPath / "").native().starts_with((target / "").native()) || (parent && parent->liesBelow(target));
}

std::vector<Path> filesWhere(const std::vector<Path>& files, bool (*wanted)(const Path&)) {
    std::vector<Path> chosen;
    std::ranges::copy_if(files, std::back_inserter(chosen), wanted);
    return chosen;
}

std::vector<const Folder*> foldersFrom(const Folder& folder, const Progress& progress) {
    std::set<Path> entered;
    std::vector<const Folder*> found;
    gather(folder, entered, found, progress);
    std::ranges::sort(found, {}, [](const Folder* one) -> const std::string& { return one->path.native(); });
    return found;
}

} // namespace cairn
