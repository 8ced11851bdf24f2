#include "core/data/images/read_images.h"

#include "core/data/images/class_folders.h"
#include "core/data/images/decode_list.h"
#include "core/data/images/formats/cifar.h"
#include "core/data/images/formats/idx.h"
#include "core/data/images/formats/image_file.h"

#include <algorithm>

namespace cairn {
namespace {

bool isFolder(const Path& path) {
    std::error_code unreadable;
    return std::filesystem::is_directory(path, unreadable);
}

/// A file of many images.
bool isPack(const Path& file) {
    return isIdxFile(file) || isCifarFile(file);
}

void requireImages(const Path& source) {
    if (std::error_code unreadable; !std::filesystem::exists(source, unreadable))
        throw Error("Cannot find ", source.string(), ". Check the path.");
    if (!holdsImages(source))
        throw Error(source.string(), " is not an image, an IDX file or a CIFAR batch. Use one of those, or a folder.");
}

/// Looks through folders that only wrap another, as unpacking an archive leaves them. A lone class is no wrapper.
Folder unwrapped(const Path& source) {
    Folder folder(source);
    while (folder.folders.size() == 1 && filesWhere(folder.files, isPack).empty()) {
        Folder inner(folder.folders.front());
        if (inner.folders.empty() && filesWhere(inner.files, isPack).empty())
            break;
        folder = std::move(inner);
    }
    return folder;
}

/// The IDX files or CIFAR batches that the source is or holds. Has no parts if there are none.
ImageCatalogue cataloguePacks(const Path& source, const Progress& progress) {
    const std::vector<Path> files = isFolder(source) ? unwrapped(source).files : std::vector{source};
    if (const std::vector<Path> idxFiles = filesWhere(files, isIdxFile); !idxFiles.empty())
        return catalogueIdx(idxFiles, progress);
    return catalogueCifar(filesWhere(files, isCifarFile));
}

ImageCatalogue catalogueLabelled(const Path& source, const Progress& progress) {
    ImageCatalogue catalogue = cataloguePacks(source, progress);
    for (auto& [part, list] : catalogue.parts)
        if (isIdxFile(list.origin))
            addIdxLabels(list, progress);
    if (!catalogue.parts.empty())
        return catalogue;
    if (!isFolder(source))
        throw Error(source.string(), " is a single image, so it has no class. Use the folder of class folders.");
    return catalogueClassFolders(unwrapped(source), source, progress);
}

ImageList allParts(const ImageCatalogue& catalogue) {
    std::vector<ImageList> lists;
    lists.reserve(catalogue.parts.size());
    for (const auto& [part, list] : catalogue.parts)
        lists.push_back({list.origin, list.count, list.read});
    return chained(std::move(lists));
}

ImageList listUnlabelled(const Path& source, const Progress& progress) {
    if (const ImageCatalogue packs = cataloguePacks(source, progress); !packs.parts.empty())
        return allParts(packs);
    if (!isFolder(source))
        return listImageFiles({source.parent_path() / source.filename()}, source.parent_path());
    const std::vector<Path> files = imagesBelow(source, progress);
    if (files.empty())
        throw Error(source.string(), " has no images. Cairn reads JPEG, PNG, BMP, PPM, PGM, TIFF and WebP files.");
    return listImageFiles(files, source);
}

/// Renumbers labels by name, so that a part that lacks a class does not shift the classes after it.
void adoptClasses(ImageList& list, const ImageList& main) {
    std::vector<std::int32_t> positions;
    std::vector<std::string> unknown;
    for (const std::string& name : list.classes) {
        const auto match = std::ranges::find(main.classes, name);
        positions.push_back(static_cast<std::int32_t>(match - main.classes.begin()));
        if (match == main.classes.end())
            unknown.push_back(inQuotes(name));
    }
    if (!unknown.empty())
        throw Error(list.origin.string(), unknown.size() == 1 ? " has the class " : " has the classes ",
                    listed(unknown), ", which ", main.origin.string(),
                    " lacks. Every class needs images to train on: add some, or "
                    "rename or remove the class.");
    for (std::int32_t& label : list.labels)
        label = positions[label];
}

} // namespace

bool holdsImages(const Path& source) {
    return isImageFile(source) || isPack(source) || isFolder(source);
}

ImageSource readImages(const Path& source, const ImageOptions& options, const Progress& progress) {
    requireImages(source);
    ImageCatalogue catalogue = catalogueLabelled(source, progress);
    const ImageList& main = catalogue.parts.begin()->second;
    for (auto& [part, list] : catalogue.parts)
        adoptClasses(list, main);

    ImageSource result{.notes = std::move(catalogue.notes)};
    const ImageSet all = decodeList(allParts(catalogue), main.count, options, result.notes, progress);
    const std::int64_t imageSize = elementCount(all.shape);
    std::int64_t start = 0;
    // The parts fill main, validation and test in turn, so a part moves up when one before it is absent.
    for (auto& [part, list] : catalogue.parts) {
        ImageSet& set = start == 0 ? result.main : (result.validation ? result.test : result.validation).emplace();
        set = {list.count,
               all.shape,
               all.pixels.slice(start * imageSize, list.count * imageSize),
               main.classes,
               std::move(list.labels),
               std::move(list.names)};
        start += list.count;
    }
    if (catalogue.parts.size() == 2 && catalogue.parts.contains(ImagePart::Test))
        result.notes.emplace_back("There are no separate validation images, so the test images are used for "
                                  "validation. They choose the best epoch, so its score is a little optimistic.");
    return result;
}

ImageSet readUnlabelledImages(const Path& source, const ImageOptions& options, const Progress& progress) {
    requireImages(source);
    ImageList list = listUnlabelled(source, progress);
    std::vector<std::string> notes;
    ImageSet set = decodeList(list, list.count, options, notes, progress);
    set.names = std::move(list.names);
    return set;
}

} // namespace cairn
