#include "core/data/images/decode_list.h"

#include "core/data/images/colour_profiles.h"
#include "core/data/images/ground.h"
#include "core/data/images/resize.h"
#include "core/platform/memory.h"
#include "core/platform/parallel.h"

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

Size uprightSizeOf(const Picture& picture) {
    return picture.orientation.swapsAxes ? Size{picture.width, picture.height} : Size{picture.height, picture.width};
}

void checkOptions(const ImageOptions& options) {
    if (options.channels && *options.channels != 1 && *options.channels != 3)
        throw Error("data.channels is ", *options.channels, ". Set it to 1 for grey or 3 for colour.");
    if (options.size && std::ranges::min(*options.size) < 1)
        throw Error("data.size is ", formatSize(*options.size), ". Set it to a height and a width of at least 1.");
    if (options.bits && (*options.bits < 8 || *options.bits > 16))
        throw Error("data.bits is ", *options.bits, ". Set it to a number from 8 to 16.");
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
    // Once most images are known to be of the first one's size, the rest cannot outnumber them.
    const Size firstSize = uprightSizeOf(list.read(0, {Detail::Header, options.raw}));
    std::atomic<std::int64_t> likeFirst = 0;
    forEachInParallel(deciding, progress, [&](std::int64_t index) {
        if ((options.size || 2 * likeFirst > deciding) && (options.channels || anyColour))
            return;
        const Picture header = list.read(index, {Detail::Header, options.raw});
        sizes[index] = uprightSizeOf(header);
        likeFirst += sizes[index] == firstSize;
        if (header.channels > 1)
            anyColour = true;
    });
    const Size size = options.size ? *options.size : chooseSize(sizes, notes);
    return {options.channels.value_or(anyColour ? 3 : 1), size[0], size[1]};
}

/// Writes the picture's planes to `target`, which has room for `shape`.
void fitPicture(Picture picture, const Shape& shape, ColourProfiles& profiles, std::uint8_t* target) {
    layOnGround(picture);
    // A profile costs more for each pixel than decoding does, so it waits until the picture is small.
    if (const auto conversion = profiles.conversionFor(picture)) {
        picture = uprightAtSize(std::move(picture), shape[1], shape[2]);
        ColourProfiles::convert(picture, conversion);
        picture.orientation = {};
    }
    picture.mixInks();
    if (shape[0] == 1)
        picture.makeGrey();
    picture = uprightAtSize(std::move(picture), shape[1], shape[2]);
    for (std::int64_t filled = 0; filled < shape[0]; filled += picture.channels)
        target = std::ranges::copy(picture.planes, target).out;
}

/// What decoding found out about one image.
struct Outcome {
    int brightest = 0;
    bool resized = false;
    bool greyed = false;
    bool clipped = false;
    bool hasMoreFrames = false;
};

/// The least of the depths that sensors have which holds every level, or 16 if there are no 16-bit levels.
int bitsInUse(std::span<const Outcome> outcomes) {
    const int brightest = std::ranges::max(outcomes, {}, &Outcome::brightest).brightest;
    int bits = 8;
    while (brightest >= 1 << bits)
        bits += 2;
    return brightest > 0 ? bits : 16;
}

void noteDepth(const std::vector<Outcome>& outcomes, const ImageOptions& options, int bits,
               std::vector<std::string>& notes) {
    const std::int64_t clipped = std::ranges::count_if(outcomes, &Outcome::clipped);
    if (options.raw) {
        if (clipped > 0)
            notes.push_back(concat("In ", counted(clipped, "16-bit grey image"),
                                   ", levels above 255 became white, as they do in PIL. Set data.pixels to "
                                   "\"visible\" to keep their contrast."));
        return;
    }
    const int used = bitsInUse(outcomes);
    if (!options.bits && bits < 16)
        notes.push_back(concat("The 16-bit images use only ", bits, " bits, so level ", formatCount((1 << bits) - 1),
                               " is white. Set data.bits to choose another depth."));
    if (clipped > 0)
        notes.push_back(concat("In ", counted(clipped, "16-bit image"), ", levels above ", formatCount((1 << bits) - 1),
                               " became white, because data.bits is ", bits, ". They need ", used, '.'));
    else if (used + 4 <= bits)
        notes.push_back(concat("The 16-bit images are nearly black, because data.bits is ", bits, " and they use only ",
                               used, '.'));
}

void noteChanges(const std::vector<Outcome>& outcomes, const ImageOptions& options, const Size& size,
                 std::vector<std::string>& notes) {
    if (const std::int64_t resized = std::ranges::count_if(outcomes, &Outcome::resized); resized > 0 && !options.size)
        notes.push_back(concat("Cairn resized ", formatCount(resized), " of ", counted(std::ssize(outcomes), "image"),
                               " to ", formatSize(size), ". Set data.size to choose another height and width."));
    if (const std::int64_t greyed = std::ranges::count_if(outcomes, &Outcome::greyed); greyed > 0 && !options.channels)
        notes.push_back(concat("Cairn made ", counted(greyed, "colour image"),
                               " grey, as the training images are. Set data.channels to 3 to keep colour."));
    if (const std::int64_t several = std::ranges::count_if(outcomes, &Outcome::hasMoreFrames); several > 0)
        notes.push_back(
            concat("Of ", counted(several, "file"), " with several frames or pages, Cairn read the first."));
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
    std::vector<Outcome> outcomes(list.count);
    ColourProfiles profiles;
    int bits = static_cast<int>(options.bits.value_or(16));
    const auto decode = [&](std::int64_t index) {
        Picture picture = list.read(index, {Detail::Pixels, options.raw, bits});
        outcomes[index] = {picture.brightest, uprightSizeOf(picture) != size, picture.channels > shape[0],
                           picture.clipped, picture.hasMoreFrames};
        fitPicture(std::move(picture), shape, profiles, pixels.get() + index * imageSize);
    };
    forEachInParallel(list.count, progress.between(surveyShare, 1), decode);

    // No header tells how many bits are in use, so where it is fewer than 16 those images are decoded again.
    if (!options.bits && !options.raw)
        bits = bitsInUse(std::ranges::any_of(std::span(outcomes).first(deciding), &Outcome::brightest)
                             ? std::span(outcomes).first(deciding)
                             : std::span(outcomes));
    if (!options.bits && bits < 16)
        forEachInParallel(list.count, {progress.stop}, [&](std::int64_t index) {
            if (outcomes[index].brightest > 0)
                decode(index);
        });

    noteChanges(outcomes, options, size, notes);
    noteDepth(outcomes, options, bits, notes);
    const bool isSettled = options.bits || (!options.raw && std::ranges::any_of(outcomes, &Outcome::brightest));
    return {.count = list.count,
            .shape = shape,
            .pixels = Bytes(pixels, std::as_bytes(std::span(pixels.get(), byteCount))),
            .bits = isSettled ? std::optional<std::int64_t>(bits) : std::nullopt};
}

} // namespace cairn
