#include "core/data/images/read_images.h"

#include "core/base/lists.h"
#include "core/base/unicode.h"
#include "core/data/images/class_folders.h"
#include "core/data/images/decode_list.h"
#include "core/data/images/formats/cifar.h"
#include "core/data/images/formats/idx.h"
#include "core/data/images/formats/image_file.h"
#include "core/data/images/image_files.h"

#include <algorithm>
#include <set>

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
const Folder& unwrapped(const Folder& source) {
    const Folder* folder = &source;
    while (folder->folders.size() == 1 && std::ranges::none_of(folder->otherFiles, isPack)) {
        const Folder& inner = folder->open(folder->folders.front());
        if (inner.folders.empty() && std::ranges::none_of(inner.otherFiles, isPack))
            break;
        folder = &inner;
    }
    return *folder;
}

/// The IDX files or CIFAR batches among `files`. Has no parts if there are none.
ImageCatalogue cataloguePacks(const std::vector<Path>& files, const Progress& progress) {
    if (const std::vector<Path> idxFiles = filesWhere(files, isIdxFile); !idxFiles.empty())
        return catalogueIdx(idxFiles, progress);
    return catalogueCifar(filesWhere(files, isCifarFile));
}

ImageCatalogue cataloguePacksIn(const Folder& folder, const Progress& progress) {
    ImageCatalogue catalogue = cataloguePacks(folder.otherFiles, progress);
    if (catalogue.parts.empty())
        return catalogue;
    std::vector<Path> beside = folder.folders;
    extend(beside, folder.images);
    if (!beside.empty())
        catalogue.notes.push_back(
            concat("The folders and images beside the IDX or CIFAR files were left out: ",
                   listed(mapped(beside, [](const Path& path) { return path.filename().string(); }), 3), '.'));
    return catalogue;
}

ImageCatalogue withLabels(ImageCatalogue packs, const Progress& progress) {
    for (auto& [part, list] : packs.parts)
        if (isIdxFile(list.origin))
            addIdxLabels(list, progress);
    return packs;
}

ImageCatalogue catalogueLabelled(const Path& source, bool format1, const Progress& progress) {
    if (!isFolder(source)) {
        if (!isPack(source))
            throw Error(source.string(), " is a single image, so it has no class. Use the folder of class folders.");
        return withLabels(cataloguePacks({source}, progress), progress);
    }
    const Folder top(source, format1);
    if (ImageCatalogue packs = cataloguePacksIn(unwrapped(top), progress); !packs.parts.empty())
        return withLabels(std::move(packs), progress);
    return catalogueClassFolders(unwrapped(top), top, progress);
}

ImageList allParts(const ImageCatalogue& catalogue) {
    std::vector<ImageList> lists;
    lists.reserve(catalogue.parts.size());
    for (const auto& [part, list] : catalogue.parts)
        lists.push_back({list.origin, list.count, list.read});
    return chained(std::move(lists));
}

ImageList listUnlabelled(const Path& source, std::vector<std::string>& notes, const Progress& progress) {
    if (!isFolder(source))
        return isPack(source) ? allParts(cataloguePacks({source}, progress))
                              : listImageFiles(source.parent_path(), {source.filename().string()});
    // No fingerprint depends on these, so a run of format 1 can have them all too.
    const Folder top(source, false);
    if (const ImageCatalogue packs = cataloguePacksIn(unwrapped(top), progress); !packs.parts.empty()) {
        notes = packs.notes;
        return allParts(packs);
    }
    ImageFiles files(top, progress);
    ImageList list = listImageFiles(source, std::move(files.take({&top}).front()));
    notes = files.notes();
    if (list.count == 0)
        throw Error(source.string(), " has no images. Cairn reads JPEG, PNG, GIF, BMP, PBM, PGM, PPM, TIFF and WebP.",
                    notes.empty() ? "" : ' ' + notes.back());
    return list;
}

/// Checkpoints hold UTF-8. Format 1 stored U+FFFD for each byte that is not.
std::vector<std::string> classNames(const ImageList& list, bool format1) {
    std::vector<std::string> names = mapped(list.classes, format1 ? validUtf8 : withBytesSpeltOut);
    std::set<std::string_view> seen;
    for (std::size_t label = 0; label < names.size() && !format1; ++label)
        if (!seen.insert(names[label]).second && names != list.classes)
            throw Error("Two classes in ", list.origin.string(), " would both be called ", inQuotes(names[label]),
                        ". Rename one.");
    return names;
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
    return hasImageExtension(source) || isPack(source) || isFolder(source);
}

ImageSource readImages(const Path& source, const ImageOptions& options, const Progress& progress) {
    requireImages(source);
    ImageCatalogue catalogue = catalogueLabelled(source, options.format1, progress);
    const ImageList& main = catalogue.parts.begin()->second;
    for (auto& [part, list] : catalogue.parts)
        adoptClasses(list, main);

    const std::vector<std::string> classes = classNames(main, options.format1);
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
               classes,
               std::move(list.labels),
               mapped(list.names, withBytesSpeltOut),
               all.bits};
        start += list.count;
    }
    if (catalogue.parts.size() == 2 && catalogue.parts.contains(ImagePart::Test))
        result.notes.emplace_back("There are no separate validation images, so the test images are used for "
                                  "validation. They choose the best epoch, so its score is a little optimistic.");
    result.notes = mapped(result.notes, withBytesSpeltOut);
    return result;
}

ImageSet readUnlabelledImages(const Path& source, const ImageOptions& options, const Progress& progress) {
    requireImages(source);
    std::vector<std::string> notes;
    const ImageList list = listUnlabelled(source, notes, progress);
    ImageSet set = decodeList(list, list.count, options, notes, progress);
    set.names = mapped(list.names, withBytesSpeltOut);
    set.notes = mapped(notes, withBytesSpeltOut);
    return set;
}

} // namespace cairn
