#include "core/run/logs/log_files.h"

#include "core/base/text.h"
#include "core/run/logs/event_file.h"
#include "core/run/logs/measure_name.h"
#include "core/run/storage/run_folder.h"

#include <algorithm>

namespace cairn {
namespace {

namespace fs = std::filesystem;

constexpr int deepest = 3;

/// Enough to know a folder by, where it may hold a million images.
constexpr std::size_t glance = 200;

bool holdsEvents(const Path& folder) {
    return std::ranges::any_of(Listing(folder, glance).files, isEventFile) && !RunFolder(folder).holdsRun();
}

bool mostLeadToEvents(const Path& folder, int levels) {
    constexpr std::size_t sample = 7;
    std::vector<Path> folders = Listing(folder, glance).folders;
    folders.resize(std::min(folders.size(), sample));
    return 2 * std::ranges::count_if(folders,
                                     [&](const Path& below) {
                                         return holdsEvents(below) ||
                                                (levels > 1 && mostLeadToEvents(below, levels - 1));
                                     }) >
           std::ssize(folders);
}

void gather(const Path& folder, int levels, std::vector<Path>& files) {
    const Listing listing(folder);
    files.insert(files.end(), listing.files.begin(), listing.files.end());
    for (const Path& below : listing.folders)
        if (levels > 0 && !RunFolder(below).holdsRun())
            gather(below, levels - 1, files);
}

} // namespace

Listing::Listing(const Path& folder, std::size_t most) {
    std::error_code unreadable;
    for (fs::directory_iterator entry(folder, unreadable), end;
         !unreadable && entry != end && files.size() + folders.size() < most; entry.increment(unreadable)) {
        if (std::error_code gone; entry->is_regular_file(gone))
            files.push_back(entry->path());
        else if (entry->is_directory(gone) && !entry->path().filename().string().starts_with('.'))
            folders.push_back(entry->path());
    }
}

bool isLogFile(const Path& file) {
    return isEventFile(file) ||
           (file.extension() == ".csv" && mentions(file.stem().string(), {"metrics", "history", "log", "results"}));
}

bool isSplitLog(const Path& folder) {
    return holdsEvents(folder / "train") && std::ranges::all_of(Listing(folder, glance).folders, [](const Path& below) {
               return namesOnlyRows(below.filename().string()) || !holdsEvents(below);
           });
}

bool isFolderOfLogs(const Path& folder) {
    return mostLeadToEvents(folder, deepest);
}

std::vector<Path> filesNear(const Path& folder) {
    std::vector<Path> files;
    gather(folder, deepest, files);
    std::ranges::sort(files);
    return files;
}

} // namespace cairn
