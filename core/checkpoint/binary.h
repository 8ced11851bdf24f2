#pragma once

#include "core/base/bytes.h"
#include "core/checkpoint/failure.h"

#include <concepts>
#include <cstring>

namespace cairn {

template <std::integral Integer>
void appendLittleEndian(std::string& out, Integer number) {
    out.append(reinterpret_cast<const char*>(&number), sizeof number);
}

/// Reads little-endian fields in order, and never past the end.
class Cursor {
public:
    explicit Cursor(Bytes bytes, std::uint64_t position = 0) : m_bytes(std::move(bytes)) { skip(position); }

    std::size_t position() const { return m_position; }
    std::size_t remaining() const { return m_bytes.size() - m_position; }

    void skip(std::uint64_t count) {
        if (count > remaining())
            failIncomplete("it lacks at least ",
                           counted(std::min<std::uint64_t>(count - remaining(), INT64_MAX), "byte"));
        m_position += count;
    }

    Bytes bytes(std::uint64_t count) {
        skip(count);
        return m_bytes.slice(m_position - count, count);
    }

    Bytes elements(std::uint64_t count, std::size_t width) {
        std::uint64_t length = 0;
        if (__builtin_mul_overflow(count, width, &length))
            failDamaged("one of its storages has an impossible size");
        return bytes(length);
    }

    std::string_view text(std::uint64_t count) {
        skip(count);
        return m_bytes.text().substr(m_position - count, count);
    }

    /// Up to the next line feed, which is skipped.
    std::string_view line() {
        const std::string_view found = text(std::min(m_bytes.text().substr(m_position).find('\n'), remaining()));
        skip(1);
        return found;
    }

    template <std::integral Integer>
    Integer read() {
        Integer number = 0;
        text(sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
        return number;
    }

private:
    Bytes m_bytes;
    std::size_t m_position = 0;
};

} // namespace cairn
