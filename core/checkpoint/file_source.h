#pragma once

#include "core/checkpoint/limits.h"
#include "core/platform/file.h"

#include <vector>

namespace cairn {

/// A file while it is being opened: its bytes, what it has used of its limits, and the notes made on it.
class FileSource {
public:
    explicit FileSource(Bytes bytes, limits::Expansion unpacked = limits::unpacked)
        : m_bytes(std::move(bytes)), m_unpacked(unpacked) {}

    const Bytes& bytes() const { return m_bytes; }
    std::int64_t size() const { return static_cast<std::int64_t>(m_bytes.size()); }

    /// A copy of a small header that lies between tensors. Touching it through bytes() would keep the pages around
    /// it in this process, which for thousands of tensors adds up to much of the file.
    Bytes peek(std::uint64_t position, std::size_t length) const;

    /// Call before making bytes in memory. Throws an Error once they pass the limit, or the machine's memory.
    void claim(std::uint64_t length);
    /// The limit on instructions and on values for a file of this size.
    std::int64_t mostValues() const;
    /// Throws an Error once the values of all its pickles pass that limit.
    void countValues(std::int64_t count);
    std::int64_t valuesCounted() const { return m_values; }

    /// Repeats are merged.
    void note(std::string sentence);
    const std::vector<std::string>& notes() const { return m_notes; }

private:
    Bytes m_bytes;
    limits::Expansion m_unpacked;

    std::uint64_t m_claimed = 0;
    std::int64_t m_values = 0;
    std::vector<std::string> m_notes;
};

} // namespace cairn
