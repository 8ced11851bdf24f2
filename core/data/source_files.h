#pragma once

#include "core/base/progress.h"
#include "core/data/data_spec.h"
#include "core/platform/file.h"

namespace cairn {

/// The files and folders that it names.
std::vector<Path> placesOf(const DataSpec& spec);
/// Every file that reading these places may open: at any depth in a folder, and the labels beside a file of images.
std::vector<Path> filesBehind(const std::vector<Path>& places, const Progress& progress = {});
/// Differs once a file of the data has been added, removed, renamed or written. It opens hardly any of them.
std::uint64_t stampOf(const DataSpec& spec, const Progress& progress = {});

} // namespace cairn
