#include "core/checkpoint/writer.h"

#include "core/base/error.h"
#include "core/checkpoint/pickle/pickler.h"
#include "core/checkpoint/safetensors.h"
#include "core/checkpoint/zip/zip_writer.h"

namespace cairn {
namespace {

/// Runs the step that can refuse a value, before any file is touched.
auto prepare(const Path& path, const auto& step) {
    try {
        return step();
    } catch (const Error& error) {
        throw Error("Cannot write ", path.string(), ". ", error.what());
    }
}

} // namespace

void saveCheckpoint(const Path& path, const Value& root) {
    const Pickled pickled = prepare(path, [&] { return pickleValue(root); });
    replaceFile(path, [&](File& file) {
        ZipWriter zip(file);
        zip.add("archive/data.pkl", pickled.program);
        zip.add("archive/byteorder", "little");
        for (std::size_t key = 0; key < pickled.storages.size(); ++key)
            zip.add("archive/data/" + std::to_string(key), pickled.storages[key]);
        zip.add("archive/version", "3\n");
        zip.finish();
    });
}

void saveSafetensors(const Path& path, const StateDict& state) {
    const SafetensorsLayout layout = prepare(path, [&] { return layOutSafetensors(state); });
    replaceFile(path, [&](File& file) {
        file.write(layout.header);
        for (const Array& tensor : layout.tensors)
            tensor.streamBytes([&](std::span<const std::byte> piece) { file.write(piece); });
    });
}

} // namespace cairn
