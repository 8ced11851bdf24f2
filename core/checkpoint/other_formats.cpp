#include "core/checkpoint/other_formats.h"

#include "core/base/lists.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <vector>

namespace cairn {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view convertIt = "Load it with the library that wrote it, and save its weights with torch.save.";
constexpr std::string_view unpackIt = "Unpack it, and open the file inside.";

struct Signature {
    std::size_t position;
    std::string_view bytes;
    std::string_view kind;
    std::string_view advice;
};

constexpr auto signatures = std::to_array<Signature>({
    {0, "version https://git-lfs", "a Git LFS pointer",
     "Run `git lfs pull` in its repository, or download the real file from the repository's page."},
    {0, "/annex/objects/", "a git-annex pointer", "Run `git annex get` on it."},
    {0, "\x89HDF", "an HDF5 file, as Keras writes", convertIt},
    {0, "GGUF", "a GGUF file, as llama.cpp uses", "Open the PyTorch or safetensors file that it was made from."},
    {0, "\x93NUMPY", "a NumPy .npy array", convertIt},
    {4, "TFL3", "a TensorFlow Lite model", convertIt},
    {4, "ET12", "an ExecuTorch program", "Open the checkpoint that it was exported from."},
    {0, "\x1F\x8B", "compressed with gzip", "Unpack it with gunzip, and open the result."},
    {0, "BZh", "compressed with bzip2", unpackIt},
    {0, "\xFD\x37zXZ\0"sv, "compressed with xz", unpackIt},
    {0, "\x28\xB5\x2F\xFD", "compressed with Zstandard", unpackIt},
    {0, "7z\xBC\xAF", "a 7-Zip archive", unpackIt},
    {0, "Rar!", "a RAR archive", unpackIt},
    {257, "ustar", "a tar archive", unpackIt},
});

std::string explanation(std::string_view kind, std::string_view advice) {
    return concat("It is ", kind, ", not a PyTorch checkpoint. ", advice);
}

/// A protocol buffer that starts with a small IR version, and goes on to another field of ONNX's ModelProto.
bool looksLikeOnnx(std::string_view file) {
    return file.size() > 3 && file[0] == 0x08 && file[1] > 0 && file[1] < 0x20 &&
           "\x12\x1A\x22\x28\x32\x3A\x42"sv.find(file[2]) != std::string_view::npos;
}

bool isText(std::string_view start) {
    return std::ranges::all_of(start, [](unsigned char byte) { return byte >= ' ' || (byte >= '\t' && byte <= '\r'); });
}

} // namespace

std::optional<std::string> explainOtherFormat(std::string_view file) {
    if (file.empty())
        return "The file is empty. Whatever saved or downloaded it stopped before writing anything.";
    const std::string_view start = file.substr(0, 1024);
    for (const auto& [position, bytes, kind, advice] : signatures)
        if (position < start.size() && start.substr(position).starts_with(bytes))
            return explanation(kind, advice);
    if (looksLikeOnnx(start))
        return explanation("an ONNX model", "Open the checkpoint that it was exported from.");
    if (start.find_first_not_of('\0') == std::string_view::npos)
        return "The file is incomplete: it starts with zeros, as an unfinished download or copy does. Get it again.";
    if (!isText(start))
        return {};
    if (mentions(start, {"<html", "<!doctype html"}))
        return explanation("an HTML page", "The download fetched a web page: use the link to the raw file.");
    if (trimmed(start).starts_with('{') && start.find("\"weight_map\"") != std::string_view::npos)
        return explanation("the index of a sharded model", "Open one of the files that it lists.");
    return explanation("a text file", "Check the name. If it was downloaded, it may hold the server's error message.");
}

std::string explainDistributedCheckpoint() {
    return "It is a distributed checkpoint, or a part of one, whose tensors are spread over a folder. Join them with "
           "`python -m torch.distributed.checkpoint.format_utils dcp_to_torch FOLDER joined.pt`, and open the result.";
}

std::string explainOtherArchive(std::span<const std::string> names) {
    const auto has = [&](std::string_view ending) {
        return std::ranges::any_of(names, [&](const std::string& name) { return name.ends_with(ending); });
    };
    if (has(".npy"))
        return explanation("a NumPy .npz archive", convertIt);
    if (has("model.weights.h5"))
        return explanation("a Keras model", convertIt);
    if (has("/archive_format") || has("serialized_exported_program.json"))
        return explanation("a torch.export program", "Open it with torch.export.load, and save its state_dict.");
    if (has(".data/extern_modules"))
        return explanation("a torch.package archive", "Open it with torch.package, and save the model's state_dict().");
    if (has("/model.json"))
        return explanation("a TorchScript archive from before PyTorch 1.3", convertIt);
    const std::vector<std::string> quoted = mapped(names, inQuotes);
    return explanation(concat("a zip archive of ", names.empty() ? "nothing" : listed(quoted, 4)), unpackIt);
}

} // namespace cairn
