#include "core/platform/held_folder.h"

namespace cairn {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view handles = "/proc/self/fd/";

Path handleOf(const File& file) {
    return Path(handles) / std::to_string(file.descriptor());
}

} // namespace

HeldFolder::HeldFolder(const Path& folder) : m_folder(std::make_shared<const File>(folder, File::Mode::HoldFolder)) {}

Path HeldFolder::path() const {
    return handleOf(*m_folder);
}

Path HeldFolder::place() const {
    return placeOf(path());
}

Path placeOf(const Path& path) {
    const std::string& text = path.native();
    if (!text.starts_with(handles))
        return path;
    const std::string handle = text.substr(0, text.find('/', handles.size()));
    std::error_code closed;
    std::string name = fs::read_symlink(handle, closed);
    if (constexpr std::string_view mark = " (deleted)"; name.ends_with(mark) && !fs::equivalent(name, handle, closed))
        name.resize(name.size() - mark.size());
    return name.empty() ? path : Path(name + text.substr(handle.size()));
}

bool isInPlace(const File& file) {
    std::error_code absent;
    return fs::equivalent(file.path(), handleOf(file), absent);
}

} // namespace cairn
