#pragma once

#include <string>

namespace cairn {

/// Takes digits as numbers, so that "fc2" comes before "fc10". Unlike QCollator, it is the same in every locale.
bool isNaturallyBefore(const std::string& first, const std::string& second);

} // namespace cairn
