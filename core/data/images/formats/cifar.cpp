#include "core/data/images/formats/cifar.h"

#include "core/base/error.h"
#include "core/platform/mapped_file.h"

namespace cairn {
namespace {

constexpr std::int64_t side = 32;
constexpr std::int64_t imageSize = 3 * side * side;

struct Edition {
    /// How many bytes stand before each image. The last of them is the label.
    std::int64_t labelBytes;
    int classCount;
    std::string_view classFile;
};

constexpr Edition cifar10{1, 10, "batches.meta.txt"};
constexpr Edition cifar100{2, 100, "fine_label_names.txt"};

const Edition* editionOf(const Path& file) {
    const std::string name = file.filename();
    if (name == "test_batch.bin" || (name.starts_with("data_batch_") && name.ends_with(".bin")))
        return &cifar10;
    return name == "train.bin" || name == "test.bin" ? &cifar100 : nullptr;
}

ImageList listBatch(const Path& file) {
    const Edition& edition = *editionOf(file);
    const Bytes bytes = mapFile(file);
    const std::int64_t recordSize = edition.labelBytes + imageSize;
    const auto size = static_cast<std::int64_t>(bytes.size());
    if (size == 0 || size % recordSize != 0)
        throw Error(file.string(), " is not a whole CIFAR-", edition.classCount, " batch: it has ",
                    counted(size, "byte"), ", and each image takes ", formatCount(recordSize), ". Download it again.");
    const auto imageAt = [bytes, recordSize](std::int64_t index) {
        return reinterpret_cast<const std::uint8_t*>(bytes.data()) + (index + 1) * recordSize - imageSize;
    };
    const auto read = [bytes, imageAt](std::int64_t index, const Decoding& decoding) {
        Picture picture{3, side, side};
        if (decoding.detail == Detail::Pixels)
            bytes.guard([&] { picture.planes.assign(imageAt(index), imageAt(index) + imageSize); });
        return picture;
    };
    ImageList list{file, size / recordSize, read};
    bytes.guard([&] {
        for (std::int64_t index = 0; index < list.count; ++index)
            if (list.labels.emplace_back(imageAt(index)[-1]) >= edition.classCount)
                throw Error(file.string(), " is not a CIFAR-", edition.classCount, " batch: image ",
                            formatCount(index + 1), " has the label ", list.labels.back(), ". Download it again.");
    });
    return list;
}

std::vector<std::string> classesOf(const ImageList& list) {
    const Path file = list.origin.parent_path() / editionOf(list.origin)->classFile;
    std::vector<std::string> numbers = numberedClasses(list.labels);
    if (!std::filesystem::exists(file))
        return numbers;
    std::vector<std::string> names;
    std::istringstream lines(readFile(file));
    for (std::string line; std::getline(lines, line);)
        if (!trimmed(line).empty())
            names.emplace_back(trimmed(line));
    if (names.size() < numbers.size())
        throw Error(file.string(), " names ", counted(std::ssize(names), "class", "classes"),
                    ", but the labels go up to ", numbers.back(), ". Add the missing names, one a line.");
    return names;
}

} // namespace

bool isCifarFile(const Path& file) {
    return editionOf(file) != nullptr;
}

bool isCifarNames(const Path& file) {
    return file.filename() == cifar10.classFile || file.filename() == cifar100.classFile;
}

ImageCatalogue catalogueCifar(const std::vector<Path>& files) {
    std::map<ImagePart, std::vector<ImageList>> batches;
    for (const Path& file : files) {
        const bool isTest = file.filename().native().starts_with("test");
        batches[isTest ? ImagePart::Test : ImagePart::Train].push_back(listBatch(file));
    }
    ImageCatalogue catalogue;
    for (auto& [part, lists] : batches) {
        ImageList list = chained(std::move(lists));
        list.classes = classesOf(list);
        catalogue.add(part, std::move(list));
    }
    return catalogue;
}

} // namespace cairn
