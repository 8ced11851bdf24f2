#pragma once

#include "core/network/python/syntax/node.h"

namespace cairn::python {

/// Whether a statement is a call that prints, logs or warns, and so need not be followed.
bool onlyReports(const Node& statement);

} // namespace cairn::python
