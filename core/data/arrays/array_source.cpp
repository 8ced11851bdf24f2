#include "core/data/arrays/array_source.h"

#include "core/base/lists.h"
#include "core/data/arrays/array_file.h"
#include "core/data/arrays/array_names.h"
#include "core/data/arrays/array_set.h"

#include <algorithm>

namespace cairn {
namespace {

/// The arrays of one part.
struct Group {
    std::vector<StoredArray> arrays;
    /// As the file has them.
    std::vector<std::string> names;

    bool has(std::string_view name) const { return std::ranges::count(arrays, name, &StoredArray::name) > 0; }
    std::string listedNames() const { return listed(mapped(names, inQuotes)); }
};

std::vector<StoredArray> readUsable(const Path& path) {
    std::vector<StoredArray> arrays = readStoredArrays(path);
    if (arrays.empty())
        throw Error(path.string(), " holds no array.");
    const auto has = [&](std::string_view name) { return std::ranges::count(arrays, name, &StoredArray::name) > 0; };
    if (has("format") && has("shape") && has("data"))
        throw Error(path.string(), " holds a sparse matrix of SciPy's. Save its .toarray() with numpy.savez.");
    return arrays;
}

/// The first group is the main one: the training arrays if there are any, and those of no part.
std::map<Split, Group> groupByPart(std::vector<StoredArray> arrays, const Path& path) {
    const std::vector<PartedName> names =
        mapped(arrays, [](const StoredArray& array) { return partedName(array.name); });
    Split main = Split::Test;
    for (const PartedName& parted : names)
        if (parted.part || isPlainInputName(parted.name) || !likelyTargetAmong({&parted.name, 1}).empty())
            main = std::min(main, parted.part.value_or(Split::Fit));
    std::map<Split, Group> groups;
    for (std::size_t i = 0; i < arrays.size(); ++i) {
        // 'test_score' is a name like any other, unless there is a 'score' to train on.
        const bool isMarked =
            names[i].part && std::ranges::any_of(names, [&](const PartedName& other) {
                return other.part.value_or(main) == main && looseName(other.name) == looseName(names[i].name);
            });
        Group& group = groups[isMarked ? *names[i].part : main];
        const std::string name = isMarked || !names[i].part ? names[i].name : arrays[i].name;
        if (const auto same = std::ranges::find(group.arrays, name, &StoredArray::name); same != group.arrays.end())
            throw Error(path.string(), " has both ", inQuotes(group.names[same - group.arrays.begin()]), " and ",
                        inQuotes(arrays[i].name), ", and either could be ", inQuotes(name), ". Save only one of them.");
        group.names.push_back(std::exchange(arrays[i].name, name));
        group.arrays.push_back(std::move(arrays[i]));
    }
    return groups;
}

ArraySet withRows(ArraySet set, const Path& path) {
    if (set.rows == 0)
        throw Error(path.string(), " has no rows: it holds ", listed(mapped(set.arrays, describeArray)), '.');
    return set;
}

} // namespace

Source readArraySource(const Path& path) {
    const std::string file = path.filename().string();
    const auto partOf = [&](std::string name, Group& group) -> Part {
        return {.name = std::move(name),
                .arrays = std::make_shared<const ArraySet>(withRows(makeArraySet(std::move(group.arrays)), path))};
    };
    Source source;
    std::vector<StoredArray> arrays = readUsable(path);
    if (const std::optional<Path> targets = targetsBeside(path)) {
        arrays.push_back(std::move(readUsable(*targets).front()));
        arrays.back().name = "y";
        source.notes.push_back(concat("The targets come from ", targets->filename().string(), '.'));
    }
    std::map<Split, Group> groups = groupByPart(std::move(arrays), path);
    source.main = partOf(file, groups.begin()->second);
    groups.erase(groups.begin());
    const std::string& target = source.main.arrays->likelyTarget;
    if (target == "arr_1")
        source.notes.emplace_back("The two arrays have no names, so the second is the target, unless data.target says "
                                  "otherwise.");
    for (auto& [part, group] : groups) {
        if (!target.empty() && !group.has(target)) {
            source.notes.push_back(concat("Left out, for want of a target: ", group.listedNames(), '.'));
            continue;
        }
        source.notes.push_back(concat("The file's own ", splitName(part), " rows are ", group.listedNames(), '.'));
        (part == Split::Test ? source.test : source.validation) =
            partOf(concat(file, " (", splitName(part), ')'), group);
    }
    return source;
}

ArraySet readUnlabelledArrays(const Path& path, std::string_view leader) {
    std::map<Split, Group> groups = groupByPart(readUsable(path), path);
    Group main = std::move(groups.extract(groups.begin()).mapped());
    ArraySet set = withRows(makeArraySet(std::move(main.arrays), leader), path);
    for (const auto& [part, group] : groups)
        set.notes.push_back(concat("These predictions are for ", main.listedNames(), ". To predict ",
                                   group.listedNames(), ", save them to a file of their own."));
    return set;
}

} // namespace cairn
