#pragma once

#include "core/base/array.h"
#include "core/platform/file.h"

namespace cairn {

/// Writes uncompressed records, each aligned to 64 bytes so that a reader can use it where it is mapped.
class ZipWriter {
public:
    explicit ZipWriter(File& file) : m_file(file) {}

    /// The record holds `prefix`, and then the elements.
    void add(std::string_view name, const Array& contents, std::string_view prefix = {});
    void add(std::string_view name, std::string contents);
    /// Writes the directory, without which the file is incomplete.
    void finish();

private:
    void write(std::span<const std::byte> bytes);
    void write(std::string_view bytes);

    File& m_file;
    /// A checkpoint is mostly small pieces, and a system call for each would cost more than its bytes.
    std::vector<std::byte> m_pending;
    std::uint64_t m_position = 0;
    std::string m_directory;
    std::uint64_t m_records = 0;
};

} // namespace cairn
