#pragma once

#include "core/data/selection.h"
#include "core/platform/file.h"

// What people mean by the names of arrays and of their files.
namespace cairn {

struct PartedName {
    /// Empty if the name does not say.
    std::optional<Split> part;
    /// The rest of it, with X and Y as x and y.
    std::string name;
};

/// "X_train", "trainX" and "train_x" are all the fit part's "x".
PartedName partedName(std::string_view name);

/// The one of these that is named as a target is, or the second of two that numpy.savez has numbered. Else empty.
std::string likelyTargetAmong(std::span<const std::string> names);

/// Whether the name says no more than that the array is the first, or the input.
bool isPlainInputName(std::string_view name);

/// The file that has the targets for an .npy file: y_train.npy beside X_train.npy, or labels.npy beside images.npy.
std::optional<Path> targetsBeside(const Path& file);

} // namespace cairn
