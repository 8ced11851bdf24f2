#include "core/data/images/decode_list.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/data/images/resize.h"

#include <algorithm>
#include <atomic>

namespace cairn {
namespace {

using Size = std::array<std::int64_t, 2>;

constexpr std::int64_t longestDefaultSide = 128;
/// About how much of the time goes on reading headers.
constexpr double surveyShare = 0.25;

std::string formatSize(const Size& size) {
    return formatShape({size[0], size[1]});
}

void checkOptions(const ImageOptions& options) {
    if (options.channels && *options.channels != 1 && *options.channels != 3)
        throw Error("data.channels is ", *options.channels, ". Set it to 1 for grey or 3 for colour.");
    if (options.size && std::ranges::min(*options.size) < 1)
        throw Error("data.size is ", formatSize(*options.size), ". Set it to a height and a width of at least 1.");
}

void requireRoom(std::int64_t count, std::int64_t channels, const Size& size) {
    double bytes = 1;
    for (const std::int64_t factor : {count, channels, size[0], size[1]})
        bytes *= static_cast<double>(factor);
    requireMemory(bytes, concat(counted(count, "image"), " of ", formatShape({channels, size[0], size[1]})),
                  "Set a smaller data.size, or use fewer images.");
}

Size chooseSize(const std::vector<Size>& sizes, std::vector<std::string>& notes) {
    std::map<Size, std::int64_t> counts;
    for (const Size& size : sizes)
        ++counts[size];
    // Among sizes that are equally common the middle one stands best for the rest, as when no two photos are alike.
    const std::int64_t most =
        std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->second;
    std::erase_if(counts, [&](const auto& entry) { return entry.second < most; });
    Size size = std::next(counts.begin(), (std::ssize(counts) - 1) / 2)->first;

    if (const std::int64_t longest = std::ranges::max(size); longest > longestDefaultSide) {
        const Size commonest = size;
        for (std::int64_t& side : size)
            side = std::max<std::int64_t>((side * longestDefaultSide + longest / 2) / longest, 1);
        notes.push_back(concat("The commonest height and width, ", formatSize(commonest),
                               ", is large to train on, so "
                               "Cairn chose ",
                               formatSize(size), ". Set data.size to choose another."));
    }
    return size;
}

Shape chooseShape(const ImageList& list, std::int64_t deciding, const ImageOptions& options,
                  std::vector<std::string>& notes, const Progress& progress) {
    std::atomic<bool> anyColour = false;
    std::vector<Size> sizes(deciding);
    forEachInParallel(deciding, progress, [&](std::int64_t index) {
        if (options.size && (options.channels || anyColour))
            return;
        const Picture header = list.read(index, Detail::Header);
        sizes[index] = {header.height, header.width};
        if (header.channels == 3)
            anyColour = true;
    });
    const Size size = options.size ? *options.size : chooseSize(sizes, notes);
    return {options.channels.value_or(anyColour ? 3 : 1), size[0], size[1]};
}

} // namespace

ImageSet decodeList(const ImageList& list, std::int64_t deciding, const ImageOptions& options,
                    std::vector<std::string>& notes, const Progress& progress) {
    checkOptions(options);
    const Shape shape = chooseShape(list, deciding, options, notes, progress.between(0, surveyShare));
    const Size size{shape[1], shape[2]};
    requireRoom(list.count, shape[0], size);

    const std::int64_t imageSize = elementCount(shape);
    const auto byteCount = static_cast<std::size_t>(list.count * imageSize);
    // Left unset, because clearing gigabytes would hold up both progress and cancelling.
    const auto pixels = std::make_shared_for_overwrite<std::uint8_t[]>(byteCount);
    std::atomic<std::int64_t> resized = 0;
    std::atomic<std::int64_t> clipped = 0;
    std::atomic<std::int64_t> greyed = 0;
    forEachInParallel(list.count, progress.between(surveyShare, 1), [&](std::int64_t index) {
        Picture picture = list.read(index, Detail::Pixels);
        resized += Size{picture.height, picture.width} != size;
        clipped += picture.clipped;
        greyed += picture.channels > shape[0];
        fitPicture(std::move(picture), shape, pixels.get() + index * imageSize);
    });

    if (resized > 0 && !options.size)
        notes.push_back(concat("Cairn resized ", formatCount(resized), " of ", counted(list.count, "image"), " to ",
                               formatSize(size), ". Set data.size to choose another height and width."));
    if (greyed > 0 && !options.channels)
        notes.push_back(concat("Cairn made ", counted(greyed, "colour image"),
                               " grey, as the training images are. Set data.channels to 3 to keep colour."));
    if (clipped > 0)
        notes.push_back(concat("In ", counted(clipped, "16-bit grey image"),
                               ", levels above 255 became white, as they "
                               "do in PIL. Save such images with 8 bits to keep their contrast."));
    return {list.count, shape, Bytes(pixels, std::as_bytes(std::span(pixels.get(), byteCount)))};
}

} // namespace cairn
