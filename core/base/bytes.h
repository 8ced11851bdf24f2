#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

namespace cairn {

/// Read-only bytes that keep their owner alive: a mapped file or a block of memory. Copies share them.
class Bytes {
public:
    Bytes() = default;
    Bytes(std::shared_ptr<const void> owner, std::span<const std::byte> view)
        : m_owner(std::move(owner)), m_view(view) {}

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
    Bytes slice(std::size_t offset, std::size_t length) const { return {m_owner, m_view.subspan(offset, length)}; }

private:
    std::shared_ptr<const void> m_owner;
    std::span<const std::byte> m_view;
};

} // namespace cairn
