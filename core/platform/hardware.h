#pragma once

#include <string>

namespace cairn {

/// As their makers name them. Empty where the system does not say.
std::string processorModel();
std::string gpuModel();

} // namespace cairn
