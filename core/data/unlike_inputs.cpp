#include "core/data/unlike_inputs.h"

#include "core/base/lists.h"
#include "core/data/arrays/array_rows.h"

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

struct Tone {
    double whole = 0;
    double edge = 0;
};

/// From 0 for black to 1 for white. The edge is mostly background, which tells ink on paper from chalk on a board.
Tone toneOf(const ImageSet& images, std::int64_t index) {
    const std::int64_t size = elementCount(images.shape);
    const std::int64_t height = images.shape[1];
    const std::int64_t width = images.shape[2];
    const auto* const pixels = reinterpret_cast<const std::uint8_t*>(images.pixels.data()) + index * size;
    std::int64_t edge = 0;
    for (const std::uint8_t* plane = pixels; plane < pixels + size; plane += height * width) {
        for (std::int64_t x = 0; x < width; ++x)
            edge += plane[x] + plane[(height - 1) * width + x];
        for (std::int64_t y = 0; y < height; ++y)
            edge += plane[y * width] + plane[y * width + width - 1];
    }
    return {static_cast<double>(std::reduce(pixels, pixels + size, std::int64_t{0})) / 255 / static_cast<double>(size),
            static_cast<double>(edge) / 255 / static_cast<double>(2 * images.shape[0] * (height + width))};
}

struct Strays {
    std::int64_t count = 0;
    std::int64_t first = 0;
};

Strays straysAmong(const Selection& rows, const std::function<bool(std::int64_t)>& isStray) {
    Strays strays;
    for (const std::int64_t row : rows.rows)
        if (isStray(row) && strays.count++ == 0)
            strays.first = row;
    return strays;
}

std::string shown(const Column& like, double value) {
    return like.kind == ColumnKind::Date ? cellText({.kind = like.kind, .numbers = {value}}, 0) : formatScore(value);
}

/// Among many features, some always stray, so those are held to the range of them all.
std::vector<Bounds> usualRanges(const InputArray& input) {
    constexpr std::size_t mostFeatures = 64;
    return input.seen.size() > mostFeatures ? std::vector{input.seenAtAll()} : input.seen;
}

/// Also gives the end of a sentence on the first of them.
std::pair<Strays, std::string> strayArrayRows(const Selection& rows, const InputArray& input, bool isOnlyInput) {
    const std::vector<Bounds> usual = usualRanges(input);
    const std::vector<std::size_t> entries = input.entriesOfValues(usual.size());
    ArrayRows reader(rows.part, input, isOnlyInput);
    std::string example;
    const Strays strays = straysAmong(rows, [&](std::int64_t row) {
        const std::span<const double> values = reader.read(row);
        for (std::size_t at = 0; at < values.size(); ++at) {
            const Bounds& seen = usual[entries[at]];
            if (seen.width() == 0 || seen.widened(seen.width()).holds(values[at]))
                continue;
            if (example.empty())
                example = concat(formatScore(values[at]), " in ", reader.nameOf(row), ", where the fit rows have ",
                                 formatScore(seen.least), " to ", formatScore(seen.most), '.');
            return true;
        }
        return false;
    });
    return {strays, example};
}

} // namespace

ImageTones tonesOf(const Selection& images) {
    constexpr std::size_t mostImages = 1000;
    std::vector<Tone> tones;
    for (std::size_t i = 0; i < images.rows.size(); i += 1 + images.rows.size() / mostImages)
        tones.push_back(toneOf(*images.part.images, images.rows[i]));
    const auto boundsOf = [&](double Tone::* measure) -> Bounds {
        const auto [least, most] = std::ranges::minmax(mapped(tones, measure));
        return {least, most};
    };
    return {boundsOf(&Tone::whole), boundsOf(&Tone::edge)};
}

std::vector<std::string> emptyColumns(const Selection& rows, const Preprocessing& preprocessing) {
    std::vector<std::string> names;
    for (const InputColumn& input : preprocessing.columns) {
        const Column& column = inputColumnIn(rows.part, input);
        const double chance = std::pow(input.missingShare, static_cast<double>(rows.rows.size()));
        if (!input.constant && chance < 0.01 &&
            std::ranges::all_of(rows.rows, [&](std::int64_t row) { return isMissing(column, row); }))
            names.push_back(input.name);
    }
    return names;
}

std::vector<std::string> describeUnlike(const Selection& rows, const Preprocessing& preprocessing, double share) {
    const auto matter = [&](const Strays& strays) {
        return static_cast<double>(strays.count) > share * static_cast<double>(rows.rows.size());
    };
    constexpr std::string_view opening = "Unlike the training data: ";
    std::vector<std::string> sentences;
    if (const std::optional<ImageTones>& usual = preprocessing.tones) {
        constexpr double margin = 0.2;
        const Strays strays = straysAmong(rows, [&](std::int64_t row) {
            const Tone tone = toneOf(*rows.part.images, row);
            return !usual->whole.widened(margin).holds(tone.whole) || !usual->edge.widened(margin).holds(tone.edge);
        });
        if (matter(strays))
            sentences.push_back(concat(opening, counted(strays.count, "image is", "images are"),
                                       " far lighter or darker than any that the network has seen, such as ",
                                       nameOfRow(rows.part, strays.first),
                                       ". Check the background. The answers there may be confident and wrong."));
    }
    for (const InputColumn& input : preprocessing.columns) {
        if (!input.seen || input.constant)
            continue;
        const Column& column = inputColumnIn(rows.part, input);
        const Bounds near = input.seen->widened(input.seen->width());
        const Strays strays = straysAmong(
            rows, [&](std::int64_t row) { return !isMissing(column, row) && !near.holds(column.numbers[row]); });
        if (matter(strays))
            sentences.push_back(concat(
                opening, "in ", counted(strays.count, "row"), ", ", inQuotes(input.name), " lies far outside the ",
                shown(column, input.seen->least), " to ", shown(column, input.seen->most), " of the fit rows, such as ",
                shown(column, column.numbers[strays.first]), " in ", nameOfRow(rows.part, strays.first), '.'));
    }
    for (const InputArray& input : preprocessing.arrays) {
        if (!input.isFloat() || input.isPixels)
            continue;
        if (const auto [strays, example] = strayArrayRows(rows, input, preprocessing.arrays.size() == 1);
            matter(strays))
            sentences.push_back(concat(opening, "in ", counted(strays.count, "row"), ", ", inQuotes(input.name),
                                       " lies far outside what the network has seen, such as ", example));
    }
    constexpr std::size_t mostSentences = 4;
    if (sentences.size() > mostSentences) {
        const auto more = static_cast<std::int64_t>(sentences.size() - mostSentences);
        sentences.resize(mostSentences);
        sentences.back() += concat(" The same goes for ", counted(more, "more column"), '.');
    }
    return sentences;
}

std::string nameOfRow(const Part& part, std::int64_t row) {
    if (part.arrays)
        return concat("the row at index ", row);
    if (part.images)
        return part.images->names.empty() ? concat("image ", row + 1) : part.images->names[row];
    return part.table->fileRows.empty() ? concat("data row ", row + 1) : concat("row ", part.table->fileRows[row]);
}

} // namespace cairn
