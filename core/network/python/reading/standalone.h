#pragma once

#include "core/network/python/reading/source.h"

namespace cairn::python {

/// The files of a run's network, for Python itself to run. The first gains a function `build_network()`. Throws an
/// Error if the network's call cannot be written without the rest of its script.
std::vector<SourceFile> standaloneFiles(std::string_view text);

} // namespace cairn::python
