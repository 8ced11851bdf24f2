#pragma once

#include "core/base/bytes.h"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace cairn {

using Path = std::filesystem::path;

/// What the file system knows of a file without reading it.
struct FileStamp {
    struct Time {
        std::int64_t seconds = 0;
        std::int64_t nanoseconds = 0;

        auto operator<=>(const Time&) const = default;
    };

    std::uint64_t device = 0;
    std::uint64_t inode = 0;
    std::size_t size = 0;
    /// Of the contents. Copying and unpacking can keep it.
    Time modified;
    /// Of the contents, the name, the links or the permissions. No program can set it.
    Time changed;
};

/// An open file, closed on destruction. Every failure is an Error that names the path and the cause.
class File {
public:
    enum class Mode {
        /// Never waits for the writer of a named pipe. A folder opens too, so that it can be synced.
        Read,
        /// Creates the file, or empties it.
        Overwrite,
        /// The file must exist.
        Append,
        AppendOrCreate,
        /// Creates the file, or keeps what it holds. This is the mode for a lock.
        ReadWrite,
        /// Keeps hold of a folder, even one that may not be listed.
        HoldFolder,
    };

    File(Path path, Mode mode);
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File();

    /// Throws an Error for a folder, a pipe or a device.
    FileStamp stamp() const;
    /// Up to `length` bytes; fewer where the file ends.
    std::string read(std::size_t offset, std::size_t length) const;

    void write(std::string_view bytes);
    void write(std::span<const std::byte> bytes);
    void truncate(std::size_t size);
    void sync();
    /// Takes the exclusive lock, which lasts until this file is closed or its process dies.
    bool tryLock();
    /// Asks without taking the lock, so that asking never makes a tryLock() fail.
    bool isLockedByOther() const;

    const Path& path() const { return m_path; }
    /// For core/platform alone.
    int descriptor() const { return m_descriptor; }

private:
    Path m_path;
    int m_descriptor;
};

/// Follows links. Empty if the path leads nowhere.
std::optional<FileStamp> readStamp(const Path& path);
/// Whether this user may read the file, or list the folder.
bool isReadable(const Path& path);
std::string readFile(const Path& path);

/// Writes a temporary file, syncs it and renames it over `path`, so a reader or a crash finds the old file or the
/// new one. On failure the old file survives and no temporary file stays.
void replaceFile(const Path& path, const std::function<void(File&)>& fill);
void replaceFile(const Path& path, std::string_view contents);

/// Throws an Error, "Cannot <action> <path>: <cause>.", straight after a call to the system or a C library has failed.
[[noreturn]] void failOnFile(const Path& path, std::string_view action);

} // namespace cairn
