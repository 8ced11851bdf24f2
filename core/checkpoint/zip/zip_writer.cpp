#include "core/checkpoint/zip/zip_writer.h"

#include "core/checkpoint/binary.h"
#include "core/checkpoint/zip/zip_format.h"

#include <isa-l/crc.h>

#include <algorithm>

namespace cairn {
namespace {

using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

constexpr U16 versionWithZip64 = 45;
constexpr U16 nameIsUtf8 = 0x800;
constexpr U16 firstOfJanuary1980 = 0x21;
constexpr U16 paddingField = 0x4246; // "FB", as PyTorch marks it.
constexpr std::size_t alignment = 64;
constexpr std::size_t mostPending = 1 << 18;

template <std::integral... Integers>
std::string fields(Integers... numbers) {
    std::string bytes;
    (appendLittleEndian(bytes, numbers), ...);
    return bytes;
}

U16 short16(U64 number) {
    return static_cast<U16>(std::min<U64>(number, zip::overflow16));
}

U32 short32(U64 number) {
    return static_cast<U32>(std::min<U64>(number, zip::overflow32));
}

std::string extraField(U16 id, const std::string& contents) {
    return contents.empty() ? "" : fields(id, short16(contents.size())) + contents;
}

} // namespace

void ZipWriter::add(std::string_view name, const Array& contents, std::string_view prefix) {
    U32 checksum = crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(prefix.data()), prefix.size());
    contents.streamBytes([&](std::span<const std::byte> piece) {
        checksum = crc32_gzip_refl(checksum, reinterpret_cast<const unsigned char*>(piece.data()), piece.size());
    });
    const U64 size = prefix.size() + contents.byteSize();
    const U16 flags = std::ranges::any_of(name, [](unsigned char byte) { return byte > 0x7F; }) ? nameIsUtf8 : 0;
    const std::string description = fields(versionWithZip64, flags, zip::stored, U16{0}, firstOfJanuary1980, checksum,
                                           short32(size), short32(size), short16(name.size()));
    const std::string longSizes = size >= zip::overflow32 ? fields(size, size) : "";
    const std::string longPosition = m_position >= zip::overflow32 ? fields(m_position) : "";

    std::string extra = extraField(zip::zip64Field, longSizes + longPosition);
    m_directory.append(zip::directoryEntry).append(fields(versionWithZip64)).append(description);
    m_directory.append(fields(short16(extra.size()), U16{0}, U16{0}, U16{0}, U32{0}, short32(m_position)));
    m_directory.append(name).append(extra);
    ++m_records;

    const std::string header = std::string(zip::localHeader) + description;
    extra = extraField(zip::zip64Field, longSizes);
    const U64 unpadded = m_position + header.size() + sizeof(U16) + name.size() + extra.size() + 2 * sizeof(U16);
    extra += extraField(paddingField, std::string(alignment - unpadded % alignment, 'Z'));
    write(header + fields(short16(extra.size())) + std::string(name) + extra + std::string(prefix));
    contents.streamBytes([&](std::span<const std::byte> piece) { write(piece); });
}

void ZipWriter::add(std::string_view name, std::string contents) {
    const Shape shape{std::ssize(contents)};
    add(name, Array(DType::UInt8, shape, Bytes::own(std::move(contents))));
}

void ZipWriter::finish() {
    const U64 start = m_position;
    const U64 size = m_directory.size();
    write(m_directory);
    if (m_records >= zip::overflow16 || m_position >= zip::overflow32) {
        const U64 end = m_position;
        const std::string totals =
            fields(versionWithZip64, versionWithZip64, U32{0}, U32{0}, m_records, m_records, size, start);
        write(concat(zip::directoryEnd64, fields(U64{totals.size()}), totals));
        write(concat(zip::directoryLocator64, fields(U32{0}, end, U32{1})));
    }
    write(concat(zip::directoryEnd, fields(U16{0}, U16{0}, short16(m_records), short16(m_records), short32(size),
                                           short32(start), U16{0})));
    m_file.write(std::exchange(m_pending, {}));
}

void ZipWriter::write(std::span<const std::byte> bytes) {
    m_position += bytes.size();
    if (m_pending.size() + bytes.size() > mostPending) {
        m_file.write(m_pending);
        m_pending.clear();
    }
    if (bytes.size() > mostPending)
        m_file.write(bytes);
    else
        m_pending.insert(m_pending.end(), bytes.begin(), bytes.end());
}

void ZipWriter::write(std::string_view bytes) {
    write(std::as_bytes(std::span(bytes)));
}

} // namespace cairn
