#include "core/platform/program_folder.h"

namespace cairn {

Path programFolder() {
    return std::filesystem::canonical("/proc/self/exe").parent_path();
}

} // namespace cairn
