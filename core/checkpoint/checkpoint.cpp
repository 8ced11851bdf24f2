#include "core/checkpoint/checkpoint.h"

#include "core/checkpoint/expansion.h"
#include "core/checkpoint/other_formats.h"
#include "core/checkpoint/pickle_file.h"
#include "core/checkpoint/safetensors.h"
#include "core/checkpoint/tar_file.h"
#include "core/checkpoint/zip/zip_archive.h"
#include "core/checkpoint/zip_file.h"
#include "core/platform/mapped_file.h"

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
    if (std::optional<Checkpoint> checkpoint = readTarFile(source))
        return std::move(*checkpoint);
    throw Error(explainOtherFormat(file).value_or("It is not a PyTorch checkpoint, a pickle or a safetensors file."));
}

void readGuarded(const Bytes& file, const Path& path, const std::function<void(FileSource&)>& read) {
    file.guard([&] {
        try {
            FileSource source(file);
            read(source);
        } catch (const Error& error) {
            throw Error("Cannot open ", path.string(), ". ", error.what());
        }
    });
}

} // namespace

Checkpoint openCheckpoint(const Path& path) {
    if (isDistributedCheckpoint(path))
        throw Error("Cannot open ", path.string(), ". ", explainDistributedCheckpoint());
    // A copy stays readable while a script writes the file again.
    constexpr std::size_t mostCopied = 32 << 20;
    return readCheckpoint(mapFile(path, mostCopied), path);
}

Checkpoint readCheckpoint(const Bytes& file, const Path& path) {
    Checkpoint checkpoint;
    readGuarded(file, path, [&](FileSource& source) {
        checkpoint = readAnyFormat(source);
        checkExpansion(checkpoint.root, source.size());
        checkpoint.notes = source.notes();
    });
    checkpoint.path = path;
    checkpoint.bytes = file;
    return checkpoint;
}

void verifyChecksums(const Checkpoint& checkpoint) {
    readGuarded(checkpoint.bytes, checkpoint.path, [](FileSource& source) {
        if (!looksLikeZip(source.bytes().text()))
            return;
        ZipArchive archive(source);
        for (const std::string& name : archive.names())
            archive.readChecked(name);
    });
}

bool isDistributedCheckpoint(const Path& path) {
    namespace fs = std::filesystem;
    const auto isShard = [](const Path& file) { return file.extension() == ".distcp"; };
    std::error_code notAFolder;
    return isShard(path) || std::ranges::any_of(fs::directory_iterator(path, notAFolder), isShard);
}

bool hasCheckpointName(const Path& file) {
    constexpr std::array endings{".pt", ".pth", ".pth.tar", ".ckpt", ".safetensors", ".th", ".pkl"};
    return std::ranges::any_of(endings,
                               [name = lowercased(file.filename().string())](auto end) { return name.ends_with(end); });
}

} // namespace cairn
