#pragma once

#include "app/cli/commands.h"

namespace cairn::cli {

using Command = Answer (*)(const Options&);

/// Fills in `options`, and returns the command that was named: null if only help or the version was asked for.
Command parseCommandLine(int argc, char** argv, Options& options);

} // namespace cairn::cli
