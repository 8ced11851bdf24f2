#include "core/data/arrays/array_file.h"

#include "core/checkpoint/numpy_types.h"
#include "core/checkpoint/zip/zip_archive.h"
#include "core/checkpoint/zip/zip_format.h"
#include "core/checkpoint/zip/zip_writer.h"
#include "core/data/arrays/npy_format.h"
#include "core/platform/mapped_file.h"

namespace cairn {
namespace {

constexpr std::string_view ending = ".npy";

std::vector<StoredArray> readArchive(FileSource& source) {
    ZipArchive archive(source);
    const std::vector<std::string> records = archive.names();
    std::vector<StoredArray> arrays;
    for (const std::string& record : records)
        if (record.ends_with(ending) && !record.starts_with("__MACOSX/"))
            arrays.emplace_back(parseNpy(archive.readChecked(record), source)).name =
                record.substr(0, record.size() - ending.size());
    if (arrays.empty() && !records.empty())
        throw Error("It is a zip archive with no NumPy array in it. Save the arrays with numpy.savez.");
    return arrays;
}

std::vector<StoredArray> readEitherFormat(FileSource& source) {
    const std::string_view file = source.bytes().text();
    if (looksLikeZip(file) || file.starts_with(zip::directoryEnd))
        return readArchive(source);
    if (file.empty())
        failIncomplete("it is empty");
    if (!looksLikeNpy(file))
        throw Error("It is not a NumPy file. Save the arrays with numpy.save or numpy.savez.");
    std::vector<StoredArray> arrays;
    arrays.emplace_back(parseNpy(source.bytes(), source)).name = "x";
    return arrays;
}

} // namespace

bool hasArrayName(const Path& file) {
    const std::string extension = lowercased(file.extension().string());
    return extension == ending || extension == ".npz";
}

std::vector<StoredArray> readStoredArrays(const Path& path) {
    const Bytes file = mapFile(path);
    std::vector<StoredArray> arrays;
    file.guard([&] {
        try {
            FileSource source(file, limits::unpackedData);
            arrays = readEitherFormat(source);
        } catch (const Error& error) {
            throw Error("Cannot read ", path.string(), ". ", error.what());
        }
    });
    return arrays;
}

StateDict readArrays(const Path& path) {
    StateDict arrays;
    for (StoredArray& array : readStoredArrays(path)) {
        if (!array.numbers)
            throw Error("Cannot read ", path.string(), ". Its array ", inQuotes(array.name), ' ', array.refusal);
        arrays.push_back({std::move(array.name), std::move(*array.numbers)});
    }
    return arrays;
}

void writeArrays(const Path& path, const StateDict& arrays) {
    for (const auto& [name, array] : arrays) {
        if (numPyCode(array.dtype()).empty())
            throw Error("Cannot write ", path.string(), ". NumPy has no ", dtypeName(array.dtype()), ", which ",
                        inQuotes(name), " holds.");
        if (findArray(arrays, name) != &array)
            throw Error("Cannot write ", path.string(), ". Two arrays are named ", inQuotes(name), '.');
    }
    replaceFile(path, [&](File& file) {
        ZipWriter zip(file);
        for (const auto& [name, array] : arrays)
            zip.add(concat(name, ending), array, npyHeader(array.dtype(), array.shape()));
        zip.finish();
    });
}

} // namespace cairn
