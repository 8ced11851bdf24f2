#include "core/platform/file.h"

#include "core/base/error.h"
#include "core/platform/held_folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace cairn {
namespace {

int flagsOf(File::Mode mode) {
    switch (mode) {
    case File::Mode::Read:
        return O_RDONLY | O_NONBLOCK;
    case File::Mode::Overwrite:
        return O_WRONLY | O_CREAT | O_TRUNC;
    case File::Mode::Append:
        return O_WRONLY | O_APPEND;
    case File::Mode::AppendOrCreate:
        return O_WRONLY | O_APPEND | O_CREAT;
    case File::Mode::ReadWrite:
        return O_RDWR | O_CREAT;
    case File::Mode::HoldFolder:
        return O_PATH | O_DIRECTORY;
    }
    return O_RDONLY;
}

FileStamp stampOf(const struct stat& status) {
    return {.device = status.st_dev,
            .inode = status.st_ino,
            .size = static_cast<std::size_t>(status.st_size),
            .modified = {status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
            .changed = {status.st_ctim.tv_sec, status.st_ctim.tv_nsec}};
}

} // namespace

File::File(Path path, Mode mode)
    : m_path(std::move(path)), m_descriptor(::open(m_path.c_str(), flagsOf(mode) | O_CLOEXEC, 0666)) {
    if (m_descriptor < 0)
        failOnFile(m_path, (flagsOf(mode) & O_ACCMODE) == O_RDONLY ? "open" : "write");
}

File::~File() {
    ::close(m_descriptor);
}

FileStamp File::stamp() const {
    struct stat status{};
    if (::fstat(m_descriptor, &status) != 0)
        failOnFile(m_path, "read");
    if (!S_ISREG(status.st_mode))
        throw Error("Cannot read ", m_path.string(), S_ISDIR(status.st_mode) ? ": it is a folder." : ": not a file.");
    return stampOf(status);
}

std::string File::read(std::size_t offset, std::size_t length) const {
    std::string bytes(length, '\0');
    for (std::size_t filled = 0; filled < bytes.size();) {
        const ssize_t count =
            ::pread(m_descriptor, &bytes[filled], length - filled, static_cast<off_t>(offset + filled));
        if (count < 0)
            failOnFile(m_path, "read");
        filled += count;
        if (count == 0)
            bytes.resize(filled);
    }
    return bytes;
}

void File::write(std::string_view bytes) {
    write(std::as_bytes(std::span(bytes)));
}

void File::write(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(m_descriptor, bytes.data(), bytes.size());
        if (written >= 0)
            bytes = bytes.subspan(written);
        else if (errno != EINTR)
            failOnFile(m_path, "write");
    }
}

void File::truncate(std::size_t size) {
    if (::ftruncate(m_descriptor, static_cast<off_t>(size)) != 0)
        failOnFile(m_path, "write");
}

void File::sync() {
    // Some network file systems cannot sync a folder, and say so with EINVAL.
    if (::fsync(m_descriptor) != 0 && errno != EINVAL)
        failOnFile(m_path, "write");
}

bool File::tryLock() {
    struct flock whole{.l_type = F_WRLCK};
    if (::fcntl(m_descriptor, F_OFD_SETLK, &whole) == 0)
        return true;
    if (errno != EAGAIN && errno != EACCES)
        failOnFile(m_path, "lock");
    return false;
}

bool File::isLockedByOther() const {
    struct flock whole{.l_type = F_WRLCK};
    return ::fcntl(m_descriptor, F_OFD_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
}

std::optional<FileStamp> readStamp(const Path& path) {
    struct stat status{};
    return ::stat(path.c_str(), &status) == 0 ? std::optional(stampOf(status)) : std::nullopt;
}

bool isReadable(const Path& path) {
    return ::access(path.c_str(), R_OK) == 0;
}

std::string readFile(const Path& path) {
    const File file(path, File::Mode::Read);
    return file.read(0, file.stamp().size);
}

void replaceFile(const Path& path, const std::function<void(File&)>& fill) {
    const Path folder = std::filesystem::absolute(path).parent_path();
    // One name for each file, so that the next write clears away what a killed process left.
    const Path temporary = folder / concat('.', path.filename().string(), ".part");
    try {
        File file(temporary, File::Mode::Overwrite);
        fill(file);
        file.sync();
        if (::rename(temporary.c_str(), path.c_str()) != 0)
            failOnFile(path, "write");
    } catch (const Error& error) {
        ::unlink(temporary.c_str());
        std::string message = error.what();
        const std::string unknown = placeOf(temporary);
        if (const std::size_t at = message.find(unknown); at != std::string::npos)
            message.replace(at, unknown.size(), placeOf(path));
        throw Error(message);
    } catch (...) {
        ::unlink(temporary.c_str());
        throw;
    }
    File(folder, File::Mode::Read).sync();
}

void replaceFile(const Path& path, std::string_view contents) {
    replaceFile(path, [&](File& file) { file.write(contents); });
}

void failOnFile(const Path& path, std::string_view action) {
    const std::error_code cause(errno, std::generic_category());
    throw Error("Cannot ", action, ' ', placeOf(path).string(), ": ", cause.message(), '.');
}

} // namespace cairn
