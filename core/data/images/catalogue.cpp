#include "core/data/images/catalogue.h"

#include "core/base/error.h"
#include "core/base/lists.h"

namespace cairn {

void ImageCatalogue::add(ImagePart part, ImageList list) {
    if (parts.contains(part))
        throw Error(parts.at(part).origin.string(), " and ", list.origin.string(),
                    " claim to be the same part of the data. Move one away, or name the one you want as the source.");
    parts.emplace(part, std::move(list));
}

std::optional<ImagePart> imagePartNamed(std::string_view word) {
    const std::string name = lowercased(word);
    if (name == "train" || name == "training")
        return ImagePart::Train;
    if (name == "val" || name == "valid" || name == "validation")
        return ImagePart::Validation;
    if (name == "test" || name == "testing" || name == "t10k")
        return ImagePart::Test;
    return std::nullopt;
}

std::vector<std::string> numberedClasses(const std::vector<std::int32_t>& labels) {
    std::vector<std::string> classes;
    for (const std::int32_t label : labels)
        while (std::ssize(classes) <= label)
            classes.push_back(std::to_string(classes.size()));
    return classes;
}

ImageList chained(std::vector<ImageList> lists) {
    ImageList chain{.origin = lists.front().origin};
    for (const ImageList& list : lists) {
        chain.count += list.count;
        extend(chain.labels, list.labels);
    }
    chain.read = [lists = std::move(lists)](std::int64_t index, const Decoding& decoding) {
        auto list = lists.begin();
        for (; index >= list->count; ++list)
            index -= list->count;
        return list->read(index, decoding);
    };
    return chain;
}

} // namespace cairn
