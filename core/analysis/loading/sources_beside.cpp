#include "core/analysis/loading/sources_beside.h"

#include "core/base/lists.h"
#include "core/experiment/network_file.h"

#include <set>

namespace cairn {
namespace {

constexpr std::size_t mostFiles = 100;
constexpr std::size_t mostBytes = 2'000'000;
constexpr std::size_t mostNames = 40;

/// "self.fc1", for each name in the keys.
std::set<std::string> attributesIn(const StateDict& tensors) {
    std::set<std::string> names;
    for (const NamedArray& tensor : tensors)
        for (std::size_t at = 0, dot = 0; (dot = tensor.name.find('.', at)) != std::string::npos; at = dot + 1)
            if (names.size() < mostNames)
                names.insert("self." + tensor.name.substr(at, dot - at));
    return names;
}

} // namespace

std::vector<Path> sourcesBeside(const WeightFile& file) {
    const std::set<std::string> attributes = attributesIn(file.tensors());
    std::vector<std::pair<std::ptrdiff_t, Path>> found;
    std::size_t opened = 0;
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator(
             std::filesystem::absolute(file.checkpoint.path).parent_path(), unreadable)) {
        if (!hasSourceName(entry.path()) || !entry.is_regular_file(unreadable) || ++opened > mostFiles)
            continue;
        try {
            const std::string text = File(entry.path(), File::Mode::Read).read(0, mostBytes);
            const auto has = [&](const std::string& word) { return text.find(word) != std::string::npos; };
            if (has("Module)") || has("Sequential("))
                found.emplace_back(-std::ranges::count_if(attributes, has), entry.path());
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): what cannot be read is not offered.
        }
    }
    std::ranges::sort(found);
    return mapped(found, [](const auto& one) { return one.second; });
}

} // namespace cairn
