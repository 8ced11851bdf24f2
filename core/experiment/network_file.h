#pragma once

#include "core/platform/file.h"

namespace cairn {

/// Whether it ends in .py or .ipynb.
bool hasSourceName(const Path& file);

/// For "model.py", "model.py:Net" or "model.ipynb:Net(hidden=64)", a network's text that holds that source and the
/// files which it imports. Any other text comes back as it is. The path is relative to `folder`.
std::string withSourceRead(const std::string& network, const Path& folder = {});

} // namespace cairn
