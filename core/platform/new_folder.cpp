#include "core/platform/new_folder.h"

#include "core/base/error.h"

#include <algorithm>
#include <fstream>

namespace cairn {
namespace {

namespace fs = std::filesystem;

// A stage is a hidden folder with a lock, the draft and, once files begin to move out one by one, a list of them.
constexpr const char* stageEnding = ".cairn-part";
constexpr const char* draftName = "draft";
constexpr const char* listName = "list";

[[noreturn]] void failToMake(const Path& folder, const std::error_code& cause) {
    throw Error("Cannot make the folder ", placeOf(folder).string(), ": ", cause.message(), '.');
}

/// Null if another process has it.
std::unique_ptr<File> lockStage(const Path& stage) {
    auto lock = std::make_unique<File>(stage / "lock", File::Mode::ReadWrite);
    return lock->tryLock() && isInPlace(*lock) ? std::move(lock) : nullptr;
}

/// Removes the draft, and the files that have left it unless all have.
void takeBack(const Path& stage) {
    std::error_code ignored;
    std::vector<std::string> moved;
    bool isWhole = true;
    std::ifstream list(stage / listName);
    for (std::string name; std::getline(list, name);) {
        if (fs::exists(stage / draftName / name, ignored))
            isWhole = false;
        else
            moved.push_back(name);
    }
    for (std::size_t i = 0; i < moved.size() && !isWhole; ++i)
        fs::remove(stage.parent_path() / moved[i], ignored);
    fs::remove(stage / listName, ignored);
    fs::remove_all(stage / draftName, ignored);
}

void removeStage(const Path& stage) {
    takeBack(stage);
    std::error_code ignored;
    fs::remove_all(stage, ignored);
}

void moveOut(const Path& stage, const Path& last) {
    std::vector<std::string> names;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(stage / draftName))
        if (!entry.is_directory())
            names.push_back(entry.path().lexically_relative(stage / draftName));
    std::ranges::partition(names, [&](const std::string& name) { return name != last; });
    replaceFile(stage / listName, joined(names, "\n"));
    for (const std::string& name : names) {
        const Path target = stage.parent_path() / name;
        createFolders(target.parent_path());
        fs::rename(stage / draftName / name, target);
    }
}

} // namespace

NewFolder::NewFolder(const Path& folder) {
    Path around = fs::absolute(folder);
    while (!fs::is_directory(around) && (m_name.empty() || m_name == ".")) {
        m_name = around.filename();
        around = around.parent_path();
    }
    createFolders(around);
    m_around = HeldFolder(around);
    m_stage = m_around.path() / concat(m_name.empty() ? "" : ".", m_name.string(), stageEnding);
    if (std::error_code cause; !fs::create_directory(m_stage, cause) && cause)
        failToMake(home(), cause);
    m_lock = lockStage(m_stage);
    if (!m_lock)
        throw Error(home().string(), " is being written by another Cairn. Choose another folder.");
    takeBack(m_stage);
    createFolders(draft());
}

NewFolder::~NewFolder() {
    removeStage(m_stage);
}

Path NewFolder::draft() const {
    return m_stage / draftName;
}

Path NewFolder::home() const {
    return m_name.empty() ? m_around.place() : m_around.place() / m_name;
}

HeldFolder NewFolder::publish(const Path& last) {
    HeldFolder made = m_name.empty() ? m_around : HeldFolder(draft());
    try {
        if (m_name.empty())
            moveOut(m_stage, last);
        else
            fs::rename(draft(), m_around.path() / m_name);
    } catch (const fs::filesystem_error& error) {
        failToMake(home(), error.code());
    }
    File(m_around.path(), File::Mode::Read).sync();
    return made;
}

void clearUnfinished(const Path& folder) {
    const Path stage = folder / stageEnding;
    if (std::error_code absent; !fs::exists(stage, absent))
        return;
    if (const std::unique_ptr<File> lock = lockStage(stage))
        removeStage(stage);
}

void createFolders(const Path& folder) {
    std::error_code cause;
    fs::create_directories(folder, cause);
    if (cause)
        failToMake(folder, cause);
}

} // namespace cairn
