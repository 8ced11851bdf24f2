#include "core/run/library/label.h"

#include "core/base/error.h"
#include "core/base/value_lists.h"
#include "core/experiment/toml.h"
#include "core/platform/new_folder.h"
#include "core/run/storage/run_lock.h"

#include <algorithm>

namespace cairn {

namespace fs = std::filesystem;

Label readLabel(const RunFolder& folder) {
    if (!fs::exists(folder.label()))
        return {};
    const Value root = parseToml(readFile(folder.label()), folder.label().string()).root;
    const auto text = [&](std::string_view key) { return root.find(key) ? root.at(key).text() : ""; };
    const Value* names = root.find("former_names");
    return {text("notes"), text("colour"), names ? textsIn(*names) : std::vector<std::string>()};
}

void writeLabel(const RunFolder& folder, const Label& label) {
    replaceFile(folder.label(),
                formatToml(Value::dict(
                    {{"notes", label.notes}, {"colour", label.colour}, {"former_names", listOf(label.formerNames)}})));
}

Path renameRun(const Path& run, const std::string& name) {
    const RunFolder folder = RunFolder::existing(run);
    Path renamed = folder.path().parent_path() / name;
    if (name.empty() || name.starts_with('.') || name.find('/') != std::string::npos)
        throw Error("A run's name cannot be empty, begin with a dot or hold a slash.");
    if (fs::exists(renamed))
        throw Error(renamed.string(), " already exists. Choose another name.");
    const RunLock lock(folder);
    Label label = readLabel(folder);
    label.formerNames.push_back(folder.path().filename().string());
    writeLabel(folder, label);
    fs::rename(folder.path(), renamed);
    return renamed;
}

Path duplicateRun(const Path& run) {
    const RunFolder folder = RunFolder::existing(run);
    const RunLock lock(folder);
    NewFolder made(unusedPath(folder.path().parent_path(), folder.path().filename().string() + "-copy"));
    const RunFolder copy(made.draft());
    fs::copy(folder.path(), copy.path(), fs::copy_options::recursive);
    fs::remove(copy.lock());
    Label label = readLabel(copy);
    label.formerNames.clear();
    writeLabel(copy, label);
    return made.publish(copy.experiment().filename()).place();
}

Path currentPlaceOf(const Path& run) {
    if (RunFolder(run).holdsRun())
        return run;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(run.parent_path(), absent)) {
        try {
            if (std::ranges::count(readLabel(RunFolder(entry.path())).formerNames, run.filename().string()) > 0)
                return entry.path();
        } catch (const std::exception&) {
            continue; // A neighbour's damaged label is no concern of this run.
        }
    }
    return run;
}

} // namespace cairn
