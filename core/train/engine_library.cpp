#include "core/train/engine_library.h"

#include "core/platform/program_folder.h"
#include "core/platform/runtimes.h"
#include "core/platform/shared_library.h"

namespace cairn {
namespace {

const EngineLibrary& load() try {
    keepFreedMemory();
    clearEmptyOpenMpRegistration();
    const Path file = programFolder().parent_path() / "lib/cairn-engine/libcairn_engine.so";
    return *static_cast<const EngineLibrary*>(loadSymbol(file, "cairnEngineLibrary"));
} catch (const Error& error) {
    throw Error("Cairn's engine, or LibTorch, could not be loaded: ", error.what(), ". Install or build Cairn again.");
} catch (const std::filesystem::filesystem_error&) {
    // The engine that is there now would not be this program's.
    throw Error("Cairn has been replaced or removed since it started. Start it again.");
}

} // namespace

const EngineLibrary& engine() {
    static const EngineLibrary& loaded = load();
    return loaded;
}

} // namespace cairn
