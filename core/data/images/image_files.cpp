#include "core/data/images/image_files.h"

#include "core/data/images/formats/image_file.h"
#include "core/platform/parallel.h"

#include <algorithm>

namespace cairn {
namespace {

namespace fs = std::filesystem;

/// Device and inode, with the size and time too, because some network drives give one inode to several files.
using Identity = std::tuple<std::uint64_t, std::uint64_t, std::size_t, FileStamp::Time>;

std::optional<Identity> identityOf(const Path& file) {
    const std::optional<FileStamp> stamp = readStamp(file);
    return stamp ? std::optional(Identity{stamp->device, stamp->inode, stamp->size, stamp->modified}) : std::nullopt;
}

int countLinks(Path place, const Path& below) {
    int count = 0;
    for (const Path& step : below)
        count += fs::is_symlink(place /= step);
    return count;
}

std::int64_t countFilesBelow(const Path& folder) {
    std::int64_t count = 0;
    std::error_code unreadable;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, unreadable);
         entry != fs::end(entry); entry.increment(unreadable)) {
        if (entry->path().filename().native().starts_with('.'))
            entry.disable_recursion_pending();
        else
            count += !entry->is_directory(unreadable);
    }
    return count;
}

} // namespace

std::vector<std::vector<std::string>> ImageFiles::take(const std::vector<const Folder*>& folders) {
    std::vector<std::vector<std::string>> groups;
    std::set<const Folder*> passed;
    for (const Folder* const top : folders) {
        std::vector<std::string>& names = groups.emplace_back();
        for (const Folder* const folder : foldersFrom(*top, m_progress)) {
            countOthers(*folder);
            for (const Path& image : folder->images)
                names.push_back(nameOf(image));
        }
        for (const Folder* above = top->parent; above && passed.insert(above).second; above = above->parent) {
            countOthers(*above);
            for (const Path& image : above->images)
                m_loose.push_back(nameOf(image));
        }
    }
    if (!m_source.format1)
        dropRepeats(groups);
    return groups;
}

void ImageFiles::skip(const Path& folder, std::string_view reason) {
    const std::int64_t count = countFilesBelow(folder);
    m_skipped.push_back(concat("The folder ", inQuotes(nameOf(folder)), " was left out",
                               count > 0 ? concat(" with its ", counted(count, "file")) : "", ", because ", reason,
                               '.'));
}

std::vector<std::string> ImageFiles::notes() const {
    std::vector<std::string> notes = m_skipped;
    if (!m_loose.empty())
        notes.push_back(concat("Images outside the class folders were left out: ", listed(m_loose, 3), '.'));
    if (!m_loops.empty())
        notes.push_back(concat("Links back to a folder above them were not followed: ", listed(m_loops, 3), '.'));
    if (!m_repeats.empty())
        notes.push_back(
            concat("Each image is read once, so further paths to one were left out: ", listed(m_repeats, 3), '.'));
    std::vector<std::pair<std::string, std::int64_t>> kinds(m_othersByExtension.begin(), m_othersByExtension.end());
    std::ranges::stable_sort(kinds, std::greater(), [](const auto& kind) { return kind.second; });
    std::int64_t others = 0;
    std::vector<std::string> counts;
    for (const auto& [extension, count] : kinds) {
        others += count;
        counts.push_back(concat(formatCount(count), ' ', extension.empty() ? "without an extension" : extension));
    }
    if (others > 0)
        notes.push_back(concat("Cairn left out ", counted(others, "file"),
                               " that it does not read as images: ", listed(counts, 12), '.'));
    return notes;
}

std::string ImageFiles::nameOf(const Path& path) const {
    const std::string& source = m_source.path.native();
    return path.native().substr(source.size() + !source.ends_with('/'));
}

void ImageFiles::countOthers(const Folder& folder) {
    if (!m_counted.insert(folder.realPath).second)
        return;
    for (const Path& file : folder.otherFiles)
        ++m_othersByExtension[lowercased(file.extension().native())];
    for (const Path& link : folder.loops)
        m_loops.push_back(nameOf(link));
}

void ImageFiles::dropRepeats(std::vector<std::vector<std::string>>& groups) {
    std::vector<std::string*> names;
    for (std::vector<std::string>& group : groups)
        for (std::string& name : group)
            names.push_back(&name);
    std::vector<std::optional<Identity>> identities(names.size());
    forEachInParallel(std::ssize(names), {m_progress.stop},
                      [&](std::int64_t index) { identities[index] = identityOf(m_source.path / *names[index]); });

    std::map<Identity, std::string*> kept;
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (!identities[index])
            continue;
        const auto [first, isNew] = kept.emplace(*identities[index], names[index]);
        if (isNew)
            continue;
        std::string* repeat = names[index];
        if (countLinks(m_source.path, *repeat) < countLinks(m_source.path, *first->second))
            std::swap(repeat, first->second);
        m_repeats.push_back(std::exchange(*repeat, {}));
    }
    for (std::vector<std::string>& group : groups)
        std::erase(group, "");
}

ImageList listImageFiles(const Path& source, std::vector<std::string> names) {
    const auto read = [source, names](std::int64_t index, const Decoding& decoding) {
        return readImageFile(source / names[index], decoding);
    };
    return {.origin = source, .count = std::ssize(names), .read = read, .names = std::move(names)};
}

} // namespace cairn
