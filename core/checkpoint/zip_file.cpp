#include "core/checkpoint/zip_file.h"

#include "core/checkpoint/other_formats.h"
#include "core/checkpoint/pickle/refusals.h"
#include "core/checkpoint/pickle/unpickle.h"
#include "core/checkpoint/torchscript.h"
#include "core/checkpoint/zip/zip_archive.h"

namespace cairn {
namespace {

/// The records lie in one folder, named after the file as it was first saved.
std::string findFolder(const std::vector<std::string>& names) {
    for (const std::string& name : names)
        if (const std::size_t start = name.find('/') + 1; name.substr(start) == "data.pkl")
            return name.substr(0, start);
    throw Error(explainOtherArchive(names));
}

} // namespace

Checkpoint readZipFile(FileSource& source) {
    ZipArchive archive(source);
    const std::string folder = findFolder(archive.names());
    const bool bigEndian = archive.contains(folder + "byteorder") && archive.read(folder + "byteorder").text() == "big";
    if (bigEndian)
        source.note("It was saved on a big-endian machine, so its tensors were converted in memory.");

    Checkpoint checkpoint{.format = "zip"};
    const auto load = [&](const std::string& part) {
        Cursor cursor(archive.readChecked(folder + part + ".pkl"));
        const PickleGraph graph = readPickle(cursor, source.mostValues());
        addRefusals(graph, checkpoint.refusals);
        const auto storage = [&](const std::string& key) { return archive.read(folder + part + '/' + key); };
        return unpickle(graph, {source, storage, bigEndian});
    };
    checkpoint.root = load("data");
    if (archive.contains(folder + "constants.pkl")) {
        checkpoint.format = "torchscript";
        checkpoint.root = asEagerModule(checkpoint.root, load("constants"), archive, folder);
        checkpoint.refusals = {
            {"TorchScript archive", "It holds a program as well as weights. torch.jit.load opens it."}};
    }
    return checkpoint;
}

} // namespace cairn
