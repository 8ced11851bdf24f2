#pragma once

#include "core/base/value.h"

namespace cairn::python {

/// What Python makes of "28 * 28". Throws an Error unless that is a finite number.
Value calculate(std::string_view expression);

} // namespace cairn::python
