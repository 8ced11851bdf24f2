#pragma once

#include <optional>
#include <span>
#include <string>

namespace cairn {

/// Sentences on what a file is instead of a checkpoint, and what to do. Nothing if its kind is not a well-known one.
std::optional<std::string> explainOtherFormat(std::string_view file);
/// The same for a zip archive with these records.
std::string explainOtherArchive(std::span<const std::string> names);
std::string explainDistributedCheckpoint();

} // namespace cairn
