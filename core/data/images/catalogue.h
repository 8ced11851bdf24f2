#pragma once

#include "core/data/images/picture.h"
#include "core/platform/file.h"

#include <map>
#include <optional>

namespace cairn {

/// Images that have been found and not yet decoded. The fields are those of ImageSet.
struct ImageList {
    /// The folder or file to name in messages.
    Path origin;
    std::int64_t count = 0;
    /// Called from several threads at once.
    std::function<Picture(std::int64_t index, const Decoding&)> read;
    std::vector<std::string> classes;
    std::vector<std::int32_t> labels;
    std::vector<std::string> names;
};

enum class ImagePart { Train, Validation, Test };

/// What a source holds, whatever its format. Each part still has its own classes.
struct ImageCatalogue {
    std::map<ImagePart, ImageList> parts;
    std::vector<std::string> notes;

    /// Throws an Error if the part is already there, since there is no telling which was meant.
    void add(ImagePart part, ImageList list);
};

/// The part that a word such as "train", "Valid" or "t10k" stands for.
std::optional<ImagePart> imagePartNamed(std::string_view word);

/// "0", "1" and so on, up to the highest label.
std::vector<std::string> numberedClasses(const std::vector<std::int32_t>& labels);

/// The images and labels of one list after another, without classes or names.
ImageList chained(std::vector<ImageList> lists);

} // namespace cairn
