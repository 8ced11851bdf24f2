#pragma once

#include "core/platform/file.h"

namespace cairn {

/// The file's bytes. Unless there are at most `mostCopied`, they are mapped: a page is read only when it is touched,
/// which should be inside Bytes::guard().
Bytes mapFile(const Path& path, std::size_t mostCopied = 0);

} // namespace cairn
