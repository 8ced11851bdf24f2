#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

namespace cairn {

/// What Bytes need of a file that they lie in. mapFile() makes one.
class FileMapping {
public:
    virtual ~FileMapping() = default;
    virtual void guard(const std::function<void()>& read) const = 0;
    virtual void release(std::span<const std::byte> part) const = 0;
};

/// Read-only bytes that keep their owner alive: a mapped file or a block of memory. Copies share them.
class Bytes {
public:
    Bytes() = default;
    Bytes(std::shared_ptr<const void> owner, std::span<const std::byte> view, const FileMapping* file = nullptr)
        : m_owner(std::move(owner)), m_view(view), m_file(file) {}

    /// Takes over a vector or a string.
    template <typename Container>
    static Bytes own(Container container) {
        const auto owner = std::make_shared<const Container>(std::move(container));
        return {owner, std::as_bytes(std::span(*owner))};
    }

    const std::byte* data() const { return m_view.data(); }
    std::size_t size() const { return m_view.size(); }
    std::span<const std::byte> span() const { return m_view; }
    std::string_view text() const { return {reinterpret_cast<const char*>(data()), size()}; }
    /// The caller has checked the bounds.
    Bytes slice(std::size_t offset, std::size_t length) const {
        return {m_owner, m_view.subspan(offset, length), m_file};
    }

    /// Runs `read`, which may touch these bytes. If they lie in a file that another program has written over, the
    /// outcome is an Error, where it would otherwise be a crash or a mixture of two files.
    void guard(const std::function<void()>& read) const { m_file ? m_file->guard(read) : read(); }
    /// Stops the pages of a mapped file from counting as this program's memory, until they are touched again.
    void release() const {
        if (m_file)
            m_file->release(m_view);
    }

private:
    std::shared_ptr<const void> m_owner;
    std::span<const std::byte> m_view;
    const FileMapping* m_file = nullptr;
};

} // namespace cairn
