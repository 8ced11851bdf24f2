#include "core/checkpoint/writer.h"

#include "core/base/error.h"
#include "core/checkpoint/safetensors.h"
#include "core/checkpoint/zip/zip_writer.h"

#include <algorithm>
#include <array>

namespace cairn {
namespace {

/// Runs the step that can refuse a value, before any file is touched.
auto prepare(const Path& path, const auto& step) {
    try {
        return step();
    } catch (const UnsafeToLoad& error) {
        throw UnsafeToLoad("Cannot write ", path.string(), ". ", error.what());
    } catch (const Error& error) {
        throw Error("Cannot write ", path.string(), ". ", error.what());
    }
}

} // namespace

void saveCheckpoint(const Path& path, const Value& root, Pickling pickling) {
    // Such a name would mislead, and may well be that of the user's data.
    constexpr std::array others{".safetensors", ".onnx", ".h5",   ".keras", ".gguf", ".npy", ".npz",
                                ".py",          ".json", ".toml", ".csv",   ".tsv",  ".txt", ".xlsx"};
    if (std::ranges::count(others, lowercased(path.extension().string())) > 0)
        throw Error("This is saved in PyTorch's format, so it cannot be called ", path.string(),
                    ". Choose a name that ends in .pt.");
    const Pickled pickled = prepare(path, [&] { return pickleValue(root, pickling); });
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

void saveSafetensors(const Path& path, const StateDict& state, const Value& metadata) {
    const SafetensorsLayout layout = prepare(path, [&] { return layOutSafetensors(state, metadata); });
    replaceFile(path, [&](File& file) {
        file.write(layout.header);
        for (const Array& tensor : layout.tensors)
            tensor.streamBytes([&](std::span<const std::byte> piece) { file.write(piece); });
    });
}

} // namespace cairn
