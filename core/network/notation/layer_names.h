#pragma once

#include "core/network/notation/notation.h"

namespace cairn {

/// Labels only the layers whose position is not already their name, and keeps the others from taking a label's.
void settleLabels(std::vector<Call>& calls);

} // namespace cairn
