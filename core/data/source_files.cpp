#include "core/data/source_files.h"

#include "core/base/lists.h"
#include "core/data/arrays/array_names.h"
#include "core/data/images/folder.h"
#include "core/data/images/formats/cifar.h"
#include "core/data/images/formats/idx.h"

#include <xxhash.h>

namespace cairn {
namespace {

bool belongsToPack(const Path& file) {
    return isIdxFile(file) || isCifarFile(file) || isCifarNames(file);
}

void addFilesBehind(const Path& place, std::vector<Path>& files, const Progress& progress) {
    files.push_back(place);
    if (std::error_code absent; std::filesystem::is_directory(place, absent)) {
        const Folder top(place, false);
        for (const Folder* folder : foldersFrom(top, progress)) {
            extend(files, folder->images);
            extend(files, filesWhere(folder->otherFiles, belongsToPack));
        }
    } else if (belongsToPack(place)) {
        const Folder around(std::filesystem::absolute(place).parent_path(), false);
        extend(files, filesWhere(around.otherFiles, belongsToPack));
    } else if (const std::optional<Path> targets = targetsBeside(place)) {
        files.push_back(*targets);
    }
}

} // namespace

std::vector<Path> placesOf(const DataSpec& spec) {
    std::vector<Path> places;
    for (const std::string& place : {spec.source, spec.validation, spec.test})
        if (!place.empty() && !isBuiltin(place))
            places.emplace_back(place);
    return places;
}

std::vector<Path> filesBehind(const std::vector<Path>& places, const Progress& progress) {
    std::vector<Path> files;
    for (const Path& place : places) {
        try {
            addFilesBehind(place, files, progress);
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): what cannot be listed is not read either.
        }
    }
    return files;
}

std::uint64_t stampOf(const DataSpec& spec, const Progress& progress) {
    XXH64_hash_t hash = 0;
    for (const Path& file : filesBehind(placesOf(spec), progress)) {
        progress.check();
        const FileStamp stamp = readStamp(file).value_or(FileStamp());
        // The time of the last change of status, since copying and unpacking can keep that of the contents.
        const std::string facts =
            concat(file, stamp.inode, ' ', stamp.size, ' ', stamp.changed.seconds, ' ', stamp.changed.nanoseconds);
        hash = XXH3_64bits_withSeed(facts.data(), facts.size(), hash);
    }
    return hash;
}

} // namespace cairn
