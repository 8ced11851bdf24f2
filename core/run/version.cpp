#include "core/run/version.h"

#include "core/base/text.h"
#include "core/run/storage/run_checkpoint.h"
#include "core/train/engine_library.h"

#include <QtGlobal>

namespace cairn {

std::string versionText() {
    const Machine machine = engine().machine(false);
    return concat("Cairn ", CAIRN_VERSION, ", run format ", formatVersion, "\nLibTorch ", machine.libtorch, " (",
                  machine.libraries, ", ", machine.instructions, ")\nQt ", qVersion());
}

} // namespace cairn
