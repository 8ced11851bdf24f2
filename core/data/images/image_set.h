#pragma once

#include "core/base/bytes.h"
#include "core/base/shape.h"

#include <array>
#include <optional>

namespace cairn {

/// Decoded images of one size.
struct ImageSet {
    std::int64_t count = 0;
    /// Channels, height and width.
    Shape shape;
    /// Image after image, each as one plane of bytes for each channel.
    Bytes pixels;
    /// Sorted as torchvision's ImageFolder sorts them. Both are empty for images without classes.
    std::vector<std::string> classes;
    /// One for each image: a position in `classes`.
    std::vector<std::int32_t> labels;
    /// One for each image that is a file of its own: its path below the source. Otherwise empty.
    std::vector<std::string> names;
    /// ImageOptions::bits, as it was given or settled, for reading later images. Empty if no image settled it.
    std::optional<std::int64_t> bits;
    /// Whole sentences about images to predict. Those about a source with classes are in ImageSource.
    std::vector<std::string> notes;
};

/// What is left empty is taken from the images.
struct ImageOptions {
    /// Height and width.
    std::optional<std::array<std::int64_t, 2>> size;
    /// 1 or 3.
    std::optional<std::int64_t> channels;
    /// How many bits of a 16-bit image are in use, from 8 to 16.
    std::optional<std::int64_t> bits;
    /// The stored pixels, as Pillow's convert() gives them, and not the picture that a viewer shows.
    bool raw = false;
    /// Finds the very files, classes and parts that a run of format 1 found, as its fingerprint demands.
    bool format1 = false;

    /// These options, with the size and the channels of `shape`.
    ImageOptions toGive(const Shape& shape) const {
        ImageOptions options = *this;
        options.size = {shape[1], shape[2]};
        options.channels = shape[0];
        return options;
    }
    bool operator==(const ImageOptions&) const = default;
};

/// All that a folder holds. Its sets have one shape, and each has the classes of `main`.
struct ImageSource {
    ImageSet main;
    std::optional<ImageSet> validation;
    std::optional<ImageSet> test;
    /// Whole sentences about each thing that the reader skipped or settled.
    std::vector<std::string> notes;
};

} // namespace cairn
