#include "core/data/images/class_folders.h"

#include "core/base/lists.h"
#include "core/data/images/image_files.h"
#include "core/data/images/layout.h"

#include <algorithm>

namespace cairn {
namespace {

[[noreturn]] void failWithoutClasses(const Path& folder, const ImageFiles& files) {
    const std::vector<std::string> notes = files.notes();
    throw Error(folder.string(),
                " has no images in class folders. Give each class a folder of its own, as in cat/1.jpg and "
                "dog/1.jpg, or use a folder of MNIST-style IDX files or of CIFAR's binary (not Python) batches.",
                notes.empty() ? "" : ' ' + notes.back());
}

} // namespace

ImageCatalogue catalogueClassFolders(const Folder& root, const Folder& source, const Progress& progress) {
    Layout layout = layoutOf(root, progress);
    // Of two links to one image, the training part's stays.
    std::ranges::stable_sort(layout.parts, {}, &Layout::Part::role);
    std::vector<const Folder*> folders;
    for (const Layout::Part& part : layout.parts)
        for (const auto& [name, folder] : part.classes)
            folders.push_back(folder);
    ImageFiles files(source, progress);
    const std::vector<std::vector<std::string>> groups = files.take(folders);

    ImageCatalogue catalogue{.notes = std::move(layout.notes)};
    auto group = groups.begin();
    for (const Layout::Part& part : layout.parts) {
        std::vector<std::string> names;
        std::vector<std::string> classes;
        std::vector<std::int32_t> labels;
        for (const auto& [name, folder] : part.classes) {
            extend(names, *group++);
            if (names.size() == labels.size()) {
                files.skip(folder->path, "it has no images of its own");
                continue;
            }
            labels.resize(names.size(), static_cast<std::int32_t>(classes.size()));
            classes.push_back(name);
        }
        if (names.empty() && part.role == ImagePart::Train)
            failWithoutClasses(part.origin, files);
        if (names.empty()) {
            files.skip(part.origin, "it has no images in class folders");
            continue;
        }
        ImageList list = listImageFiles(source.path, std::move(names));
        list.origin = part.origin;
        list.classes = std::move(classes);
        list.labels = std::move(labels);
        catalogue.add(part.role, std::move(list));
    }
    if (catalogue.parts.empty())
        failWithoutClasses(root.path, files);
    for (const Path& folder : layout.unused)
        files.skip(folder, "it is not a train, validation or test folder with classes");
    extend(catalogue.notes, files.notes());
    return catalogue;
}

} // namespace cairn
