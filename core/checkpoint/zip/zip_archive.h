#pragma once

#include "core/checkpoint/binary.h"
#include "core/checkpoint/file_source.h"

#include <map>

namespace cairn {

/// The records of a zip file. Only the directory is read until a record is asked for.
class ZipArchive {
public:
    /// The source must outlive the archive.
    explicit ZipArchive(FileSource& source);

    /// In the order of the file.
    std::vector<std::string> names() const;
    bool contains(std::string_view name) const { return m_records.contains(name); }
    /// A stored record stays where it is mapped, untouched. A deflated one is inflated and checked.
    Bytes read(std::string_view name);
    /// The same, but always compared with its checksum.
    Bytes readChecked(std::string_view name);

private:
    struct Record {
        std::uint16_t method = 0;
        bool encrypted = false;
        std::uint32_t checksum = 0;
        std::uint64_t packedSize = 0;
        std::uint64_t size = 0;
        std::uint64_t headerPosition = 0;
    };

    void readEntry(Cursor& directory);
    const Record& recordNamed(std::string_view name) const;
    Bytes unpack(std::string_view name, const Record& record);

    FileSource& m_source;
    std::map<std::string, Record, std::less<>> m_records;
};

/// Also true of the first bytes of one.
bool looksLikeZip(std::string_view file);

} // namespace cairn
