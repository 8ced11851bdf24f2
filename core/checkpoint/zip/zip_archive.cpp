#include "core/checkpoint/zip/zip_archive.h"

#include "core/base/unicode.h"
#include "core/checkpoint/zip/zip_format.h"

#define ZLIB_CONST
#include <isa-l/crc.h>
#include <zlib.h>

#include <algorithm>

namespace cairn {
namespace {

using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

constexpr std::size_t localHeaderSize = 30;
constexpr std::size_t directoryEndSize = 22;
constexpr std::size_t locatorSize = 20;

void expectSignature(Cursor& cursor, std::string_view signature) {
    if (cursor.text(signature.size()) != signature)
        failDamaged("its zip directory points at the wrong places");
}

Bytes findDirectory(const Bytes& file) {
    // Only a comment of up to 64 kB may follow the directory's end.
    const std::size_t searched = file.size() - std::min(file.size(), directoryEndSize + zip::overflow16);
    const std::size_t found = file.text().substr(searched).rfind(zip::directoryEnd);
    if (found == std::string_view::npos)
        failIncomplete("it starts as a zip archive, but stops after ", formatBytes(static_cast<double>(file.size())),
                       ", before the directory that ends one");
    const std::size_t end = searched + found;
    Cursor cursor(file, end + 12);
    U64 size = cursor.read<U32>();
    U64 start = cursor.read<U32>();
    cursor.skip(sizeof(U16));
    if (end >= locatorSize && file.text().substr(end - locatorSize).starts_with(zip::directoryLocator64)) {
        cursor = Cursor(file, Cursor(file, end - locatorSize + 8).read<U64>());
        expectSignature(cursor, zip::directoryEnd64);
        cursor.skip(36);
        size = cursor.read<U64>();
        start = cursor.read<U64>();
    }
    return Cursor(file, start).bytes(size);
}

Bytes inflateRecord(std::string_view name, const Bytes& packed, std::size_t size) {
    z_stream stream{};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK)
        throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&stream, inflateEnd);
    // Left uninitialised, so that a false size costs no memory.
    const std::shared_ptr<std::byte[]> buffer = std::make_unique_for_overwrite<std::byte[]>(size);
    stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
    stream.next_out = reinterpret_cast<Bytef*>(buffer.get());
    int status = Z_OK;
    while (status == Z_OK) {
        stream.avail_in = std::min<U64>(packed.size() - stream.total_in, zip::overflow32);
        stream.avail_out = std::min<U64>(size - stream.total_out, zip::overflow32);
        status = inflate(&stream, Z_NO_FLUSH);
    }
    if (status != Z_STREAM_END || stream.total_out != size)
        failDamaged("its record ", inQuotes(name), " does not unpack to the ", size, " bytes that it claims");
    return {buffer, {buffer.get(), size}};
}

} // namespace

ZipArchive::ZipArchive(FileSource& source) : m_source(source) {
    for (Cursor directory(findDirectory(source.bytes())); directory.remaining() > 0;)
        readEntry(directory);
    // Overlapping records would let a small file cost any time to check.
    U64 unclaimed = source.bytes().size();
    for (const auto& [name, record] : m_records)
        if (__builtin_sub_overflow(unclaimed, record.packedSize, &unclaimed))
            failDamaged("its records claim more bytes than it has");
}

void ZipArchive::readEntry(Cursor& directory) {
    Record record;
    expectSignature(directory, zip::directoryEntry);
    directory.skip(4); // Versions.
    record.encrypted = directory.read<U16>() & 1;
    record.method = directory.read<U16>();
    directory.skip(4); // Time and date.
    record.checksum = directory.read<U32>();
    record.packedSize = directory.read<U32>();
    record.size = directory.read<U32>();
    const U16 nameLength = directory.read<U16>();
    const U16 extraLength = directory.read<U16>();
    const U16 commentLength = directory.read<U16>();
    directory.skip(8); // Disk and attributes.
    record.headerPosition = directory.read<U32>();
    const std::string name = validUtf8(directory.text(nameLength));
    for (Cursor extra(directory.bytes(extraLength)); extra.remaining() >= 2 * sizeof(U16);) {
        const U16 id = extra.read<U16>();
        const U16 length = extra.read<U16>();
        Cursor field(extra.bytes(std::min<std::size_t>(length, extra.remaining())));
        for (U64* number : {&record.size, &record.packedSize, &record.headerPosition})
            if (id == zip::zip64Field && *number == zip::overflow32)
                *number = field.read<U64>();
    }
    directory.skip(commentLength);
    if (!m_records.emplace(name, record).second)
        failDamaged("it has two records named ", inQuotes(name));
}

std::vector<std::string> ZipArchive::names() const {
    std::vector<std::string> names;
    names.reserve(m_records.size());
    for (const auto& [name, record] : m_records)
        names.push_back(name);
    std::ranges::stable_sort(names, {}, [&](const std::string& name) { return recordNamed(name).headerPosition; });
    return names;
}

const ZipArchive::Record& ZipArchive::recordNamed(std::string_view name) const {
    const auto found = m_records.find(name);
    if (found == m_records.end())
        failDamaged("its record ", inQuotes(name), " is missing");
    return found->second;
}

Bytes ZipArchive::unpack(std::string_view name, const Record& record) {
    if (record.encrypted || (record.method != zip::stored && record.method != zip::deflated))
        throw Error("Its record ", inQuotes(name), " is encrypted, or compressed in a way that PyTorch cannot read ",
                    "either. Unpack the file and zip it again without compression.");
    Cursor header(m_source.peek(record.headerPosition, localHeaderSize));
    expectSignature(header, zip::localHeader);
    header.skip(header.remaining() - 2 * sizeof(U16));
    Cursor cursor(m_source.bytes(), record.headerPosition + localHeaderSize);
    cursor.skip(header.read<U16>()); // The name.
    cursor.skip(header.read<U16>()); // The extra fields.
    Bytes packed = cursor.bytes(record.packedSize);
    if (record.method == zip::stored)
        return packed;
    m_source.claim(record.size);
    return inflateRecord(name, packed, record.size);
}

Bytes ZipArchive::read(std::string_view name) {
    const Record& record = recordNamed(name);
    return record.method == zip::stored ? unpack(name, record) : readChecked(name);
}

Bytes ZipArchive::readChecked(std::string_view name) {
    const Record& record = recordNamed(name);
    Bytes contents = unpack(name, record);
    // PyTorch can be told to skip checksums, and then writes 0.
    if (record.checksum != 0 &&
        record.checksum != crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(contents.data()), contents.size()))
        failDamaged("its record ", inQuotes(name), " differs from its checksum");
    return contents;
}

bool looksLikeZip(std::string_view file) {
    return !file.empty() && zip::localHeader.starts_with(file.substr(0, zip::localHeader.size()));
}

} // namespace cairn
