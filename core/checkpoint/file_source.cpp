#include "core/checkpoint/file_source.h"

#include "core/checkpoint/binary.h"
#include "core/platform/memory.h"

#include <algorithm>

namespace cairn {

Bytes FileSource::peek(std::uint64_t position, std::size_t length) const {
    Bytes copy = Bytes::own(std::string(Cursor(m_bytes, position).text(length)));
    // One fault maps at most a huge page. The system keeps what is dropped here in its cache.
    constexpr std::size_t window = 2 << 20;
    const std::size_t start = position / window * window;
    m_bytes.slice(start, std::min(window, m_bytes.size() - start)).release();
    return copy;
}

void FileSource::claim(std::uint64_t length) {
    const std::uint64_t most = m_unpacked.forFileOf(size());
    if (length > most - m_claimed)
        failOverLimit("it unpacks to more than ", formatBytes(static_cast<double>(most)));
    m_claimed += length;
    requireMemory(static_cast<double>(m_claimed), "Unpacking it", "Save a part of it to a file of its own.");
}

std::int64_t FileSource::mostValues() const {
    return std::min(limits::values, limits::walkedValues.forFileOf(size()));
}

void FileSource::countValues(std::int64_t count) {
    m_values += count;
    if (m_values > mostValues())
        failOverLimit("with its shared references written out, it has more than ", formatCount(mostValues()),
                      " values");
}

void FileSource::note(std::string sentence) {
    if (m_notes.size() < limits::remarks && std::ranges::find(m_notes, sentence) == m_notes.end())
        m_notes.push_back(std::move(sentence));
}

} // namespace cairn
