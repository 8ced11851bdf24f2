#pragma once

#include <cstddef>
#include <cstdint>

/// What a file may ask of Cairn. Each lies far beyond real checkpoints; docs/checkpoint-formats.md explains them.
namespace cairn::limits {

/// Levels of containers, so that any code may walk a Value by recursion.
constexpr int depth = 200;
/// Dimensions of one tensor, as in NumPy.
constexpr std::int64_t dimensions = 64;
/// Instructions in one pickle, and values in one file. This bounds the time and memory that opening takes.
constexpr std::int64_t values = 10'000'000;

/// Bytes in the name of a class.
constexpr std::size_t className = 400;
/// Notes, and refusals, kept for one file.
constexpr std::size_t remarks = 200;

/// A file may refer to one value many times, and a stride of 0 repeats an element. Walking, listing or converting it
/// pays for every repeat, so each total is limited to an allowance and a multiple of the file's size.
struct Expansion {
    std::int64_t allowance;
    std::int64_t perByte;

    constexpr std::int64_t forFileOf(std::int64_t bytes) const { return allowance + perByte * bytes; }
};

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
// The fuzzer must cross each limit thousands of times a second.
constexpr std::int64_t unit = 1 << 12;
#else
constexpr std::int64_t unit = 1 << 20;
#endif

/// Instructions, and values met in a walk through the whole tree. Neither may pass `values` either.
constexpr Expansion walkedValues{2 * unit, 4};
/// Bytes of text met in that walk, with the dotted path of each value.
constexpr Expansion walkedText{256 * unit, 16};
/// Bytes of tensors met in that walk.
constexpr Expansion walkedTensors{256 * unit, 64};
/// Bytes that opening has to make in memory: inflated, byte-swapped or decoded.
constexpr Expansion unpacked{256 * unit, 16};
/// The same for arrays of data, which may be nearly all zeros. Deflate shrinks those 1,032 times, and they are then
/// swapped and copied.
constexpr Expansion unpackedData{256 * unit, 4096};

} // namespace cairn::limits
