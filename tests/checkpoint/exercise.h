#pragma once

#include "core/base/bytes.h"

namespace cairn::test {

/// Opens any bytes and does with the result all that Cairn would. Says whether they opened. A refusal is an Error and
/// is swallowed; a broken promise, such as invalid UTF-8 or a failure after opening, escapes as another exception.
bool exercise(const Bytes& file);

} // namespace cairn::test
