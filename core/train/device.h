#pragma once

namespace cairn {

enum class Device { Cpu, Cuda };

} // namespace cairn
