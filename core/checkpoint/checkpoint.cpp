#include "core/checkpoint/checkpoint.h"

#include "core/checkpoint/expansion.h"
#include "core/checkpoint/foreign.h"
#include "core/checkpoint/pickle_file.h"
#include "core/checkpoint/safetensors.h"
#include "core/checkpoint/zip/zip_archive.h"
#include "core/checkpoint/zip_file.h"

#include <algorithm>
#include <array>

namespace cairn {
namespace {

/// Goes by the contents, because extensions say nothing: a .pth.tar is no tar.
Checkpoint readAnyFormat(FileSource& source) {
    const std::string_view file = source.bytes().text();
    if (looksLikeSafetensors(file))
        return readSafetensors(source.bytes());
    if (looksLikeZip(file))
        return readZipFile(source);
    if (looksLikePickle(file))
        return readPickleFile(source);
    throw Error(explainForeignFile(file).value_or("It is not a PyTorch checkpoint, a pickle or a safetensors file."));
}

auto namingPath(const Path& path, const auto& step) {
    try {
        return step();
    } catch (const Error& error) {
        throw Error("Cannot open ", path.string(), ". ", error.what());
    }
}

Checkpoint read(FileSource source, const Path& path) {
    return namingPath(path, [&] {
        Checkpoint checkpoint = readAnyFormat(source);
        checkExpansion(checkpoint.root, source.size());
        checkpoint.path = path;
        checkpoint.notes = source.notes();
        return checkpoint;
    });
}

} // namespace

Checkpoint openCheckpoint(const Path& path) {
    // torch.save truncates the file that it writes over, and touching a mapped page that has gone is fatal.
    constexpr std::size_t largestCopiedFile = 32 << 20;
    if (const Bytes file = mapFile(path); file.size() <= largestCopiedFile)
        return readCheckpoint(Bytes::own(std::string(file.text())), path);
    return read(FileSource(path), path);
}

Checkpoint readCheckpoint(const Bytes& file, const Path& path) {
    return read(FileSource(file), path);
}

void verifyChecksums(const Path& path) {
    FileSource source(path);
    if (!looksLikeZip(source.bytes().text()))
        return;
    namingPath(path, [&] {
        ZipArchive archive(source);
        for (const std::string& name : archive.names())
            archive.readChecked(name);
    });
}

bool hasCheckpointName(const Path& file) {
    constexpr std::array endings{".pt", ".pth", ".pth.tar", ".ckpt", ".safetensors", ".th", ".pkl"};
    return std::ranges::any_of(endings,
                               [name = lowercased(file.filename().string())](auto end) { return name.ends_with(end); });
}

} // namespace cairn
