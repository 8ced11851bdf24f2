#include "core/data/images/class_folders.h"

#include "core/data/images/formats/image_file.h"

#include <algorithm>

namespace cairn {
namespace {

std::optional<ImagePart> partOf(const Path& folder) {
    return imagePartNamed(folder.filename().native());
}

/// "train" is also a class, beside "bus" and "car". That one has no folders inside it.
bool isSplit(const Folder& root) {
    const auto isPart = [](const Path& folder) { return partOf(folder).has_value(); };
    const auto isTrainPart = [](const Path& folder) {
        return partOf(folder) == ImagePart::Train && !Folder(folder).folders.empty();
    };
    return !root.folders.empty() &&
           (std::ranges::all_of(root.folders, isPart) || std::ranges::any_of(root.folders, isTrainPart));
}

/// Unpacking train.zip into a folder of its own leaves train/train.
Folder openPart(const Path& path) {
    Folder folder(path);
    const bool doubled = folder.folders.size() == 1 && folder.folders.front().filename() == path.filename();
    return doubled ? Folder(folder.folders.front()) : folder;
}

class Cataloguer {
public:
    Cataloguer(const Path& source, const Progress& progress) : m_source(source), m_progress(progress) {}

    ImageCatalogue run(const Folder& root) && {
        if (!isSplit(root)) {
            addPart(ImagePart::Train, root);
            return std::move(m_catalogue);
        }
        noteLooseImages(root);
        for (const Path& folder : root.folders) {
            if (const auto part = partOf(folder))
                addPart(*part, openPart(folder));
            else
                skip(folder, "it is not a train, validation or test folder");
        }
        if (m_catalogue.parts.empty())
            failWithoutClasses(root);
        return std::move(m_catalogue);
    }

private:
    void addPart(ImagePart part, const Folder& folder) {
        ImageList list = listClasses(folder);
        if (list.count > 0) {
            noteLooseImages(folder);
            m_catalogue.add(part, std::move(list));
        } else if (part == ImagePart::Train) {
            failWithoutClasses(folder);
        } else {
            skip(folder.path, "it has no images in class folders");
        }
    }

    ImageList listClasses(const Folder& folder) {
        std::vector<Path> files;
        std::vector<std::string> classes;
        std::vector<std::int32_t> labels;
        for (const Path& classFolder : folder.folders) {
            std::ranges::move(imagesBelow(classFolder, m_progress), std::back_inserter(files));
            if (files.size() == labels.size()) {
                skip(classFolder, "it has no images");
                continue;
            }
            labels.resize(files.size(), static_cast<std::int32_t>(classes.size()));
            classes.push_back(classFolder.filename());
        }
        ImageList list = listImageFiles(files, m_source);
        list.origin = folder.path;
        list.classes = std::move(classes);
        list.labels = std::move(labels);
        return list;
    }

    void skip(const Path& folder, std::string_view reason) {
        m_catalogue.notes.push_back(concat("The folder ", inQuotes(folder.lexically_relative(m_source).native()),
                                           " was left out, because ", reason, '.'));
    }

    void noteLooseImages(const Folder& folder) {
        if (const std::vector<Path> loose = filesWhere(folder.files, isImageFile); !loose.empty())
            m_catalogue.notes.push_back(concat("Images outside the class folders were left out: ",
                                               listed(listImageFiles(loose, m_source).names, 3), '.'));
    }

    [[noreturn]] static void failWithoutClasses(const Folder& folder) {
        throw Error(folder.path.string(),
                    " has no images in class folders. Give each class a folder of its own, as in cat/1.jpg and "
                    "dog/1.jpg, or use a folder of MNIST-style IDX files or of CIFAR's binary (not Python) batches.");
    }

    const Path& m_source;
    const Progress& m_progress;
    ImageCatalogue m_catalogue;
};

} // namespace

ImageList listImageFiles(const std::vector<Path>& files, const Path& source) {
    ImageList list{source, std::ssize(files)};
    const std::size_t prefixLength = (source / "").native().size();
    for (const Path& file : files)
        list.names.push_back(file.native().substr(prefixLength));
    list.read = [source, names = list.names](std::int64_t index, Detail detail) {
        return readImageFile(source / names[index], detail);
    };
    return list;
}

ImageCatalogue catalogueClassFolders(const Folder& root, const Path& source, const Progress& progress) {
    return Cataloguer(source, progress).run(root);
}

} // namespace cairn
