#include "core/platform/mapped_file.h"

#include "core/base/error.h"

#include <atomic>
#include <csignal>
#include <sys/mman.h>
#include <unistd.h>

namespace cairn {
namespace {

/// torch.save truncates the file that it writes over, and touching a page that has gone raises SIGBUS. Inside guard(),
/// the handler puts zeros in the file's place, so that the reading can come to an end and be reported.
class MappedFile : public FileMapping {
public:
    explicit MappedFile(std::unique_ptr<File> file)
        : m_file(std::move(file)),
          m_stamp(m_file->stamp()),
          m_start(::mmap(nullptr, m_stamp.size, PROT_READ, MAP_PRIVATE, m_file->descriptor(), 0)) {
        if (m_start == MAP_FAILED)
            failOnFile(m_file->path(), "read");
        [[maybe_unused]] static const int handled = [] {
            struct sigaction action{};
            action.sa_sigaction = onBusError;
            action.sa_flags = SA_SIGINFO;
            return ::sigaction(SIGBUS, &action, nullptr);
        }();
    }
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;
    ~MappedFile() override { ::munmap(m_start, m_stamp.size); }

    std::span<const std::byte> bytes() const { return {static_cast<const std::byte*>(m_start), m_stamp.size}; }

    void guard(const std::function<void()>& read) const override {
        const Reader reader(*this);
        try {
            read();
        } catch (const Error&) {
            requireUnchanged();
            throw;
        }
        requireUnchanged();
    }

    void release(std::span<const std::byte> part) const override {
        const std::size_t intoPage = reinterpret_cast<std::uintptr_t>(part.data()) % ::getpagesize();
        ::madvise(const_cast<std::byte*>(part.data()) - intoPage, part.size() + intoPage, MADV_DONTNEED);
    }

private:
    /// The guards that a thread is inside, which is all that a signal handler can be told.
    struct Reader {
        explicit Reader(const MappedFile& file) : file(file), outer(std::exchange(innermost, this)) {}
        Reader(const Reader&) = delete;
        Reader& operator=(const Reader&) = delete;
        ~Reader() { innermost = outer; }

        static inline thread_local const Reader* innermost = nullptr;
        const MappedFile& file;
        const Reader* outer;
    };

    static void onBusError(int signal, siginfo_t* fault, void*) {
        const auto* const address = static_cast<const std::byte*>(fault->si_addr);
        for (const Reader* reader = Reader::innermost; reader; reader = reader->outer) {
            const MappedFile& file = reader->file;
            if (address < file.bytes().data() || address >= std::to_address(file.bytes().end()))
                continue;
            file.m_isLost = true;
            if (::mmap(file.m_start, file.m_stamp.size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) !=
                MAP_FAILED)
                return;
        }
        ::signal(signal, SIG_DFL);
        ::raise(signal);
    }

    void requireUnchanged() const {
        const FileStamp now = m_file->stamp();
        if (m_isLost || now.size != m_stamp.size || now.modified != m_stamp.modified)
            throw Error(m_file->path().string(), " has changed on the disk since Cairn opened it. Open it again.");
    }

    std::unique_ptr<File> m_file;
    FileStamp m_stamp;
    void* m_start;
    mutable std::atomic<bool> m_isLost = false;
};

} // namespace

Bytes mapFile(const Path& path, std::size_t mostCopied) {
    auto file = std::make_unique<File>(path, File::Mode::Read);
    if (const std::size_t size = file->stamp().size; size <= mostCopied)
        return Bytes::own(file->read(0, size));
    const auto mapped = std::make_shared<const MappedFile>(std::move(file));
    return {mapped, mapped->bytes(), mapped.get()};
}

} // namespace cairn
