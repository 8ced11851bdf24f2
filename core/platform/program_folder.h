#pragma once

#include "core/platform/file.h"

namespace cairn {

/// The folder of the executable that is running, with links resolved.
Path programFolder();

} // namespace cairn
