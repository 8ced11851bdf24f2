#include "core/run/version.h"

#include "core/base/text.h"
#include "core/run/storage/run_checkpoint.h"

#include <QtGlobal>

namespace cairn {

std::string versionText() {
    const Machine machine = thisMachine();
    return concat("Cairn ", CAIRN_VERSION, ", run format ", formatVersion, "\nLibTorch ", machine.libtorch, " (",
                  machine.libraries, ", ", machine.instructions, ")\nQt ", qVersion());
}

} // namespace cairn
