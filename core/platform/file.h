#pragma once

#include "core/base/bytes.h"

#include <filesystem>
#include <functional>
#include <string>

namespace cairn {

using Path = std::filesystem::path;

/// An open file, closed on destruction. Every failure is an Error that names the path and the cause.
class File {
public:
    /// What a write changes.
    struct Stamp {
        std::size_t size = 0;
        std::int64_t seconds = 0;
        std::int64_t nanoseconds = 0;

        bool operator==(const Stamp&) const = default;
    };

    /// `flags` are those of open(2).
    File(Path path, int flags);
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File();

    /// Throws an Error for a folder, a pipe or a device.
    Stamp stamp() const;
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
    int descriptor() const { return m_descriptor; }

    const Path& path() const { return m_path; }
    /// After a system call that failed.
    [[noreturn]] void fail(std::string_view action) const;

private:
    Path m_path;
    int m_descriptor;
};

std::string readFile(const Path& path);

/// Writes a temporary file, syncs it and renames it over `path`, so a reader or a crash finds the old file or the
/// new one. On failure the old file survives and no temporary file stays.
void replaceFile(const Path& path, const std::function<void(File&)>& fill);
void replaceFile(const Path& path, std::string_view contents);

} // namespace cairn
