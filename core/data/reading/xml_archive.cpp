#include "core/data/reading/xml_archive.h"

#include "core/base/error.h"

#include <QIODevice>
#include <QXmlStreamReader>

#include <zip.h>

namespace cairn::reading {
namespace {

constexpr double mostPartBytes = 4e9;

[[noreturn]] void failAsDamaged(std::string_view cause) {
    throw Error("The workbook is damaged or cut short (", cause, "). Save or download it again.");
}

void checkSize(double bytes) {
    if (bytes > mostPartBytes)
        throw Error("The workbook unpacks to ", formatBytes(bytes), ", and the limit is ", formatBytes(mostPartBytes),
                    ". Save the sheet as CSV.");
}

class PartDevice : public QIODevice {
public:
    PartDevice(zip* archive, zip_uint64_t index) : m_part(zip_fopen_index(archive, index, 0), zip_fclose) {
        if (!m_part)
            failAsDamaged(zip_strerror(archive));
        QIODevice::open(ReadOnly);
    }

    bool isSequential() const override { return true; }
    double unpacked() const { return static_cast<double>(m_unpacked); }

protected:
    qint64 readData(char* to, qint64 size) override {
        const qint64 count = zip_fread(m_part.get(), to, size);
        m_unpacked += std::max<qint64>(count, 0);
        return count;
    }
    qint64 writeData(const char*, qint64) override { return -1; }

private:
    std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> m_part;
    qint64 m_unpacked = 0;
};

} // namespace

XmlArchive::XmlArchive(Bytes file) : m_file(std::move(file)) {
    zip_source_t* const source = zip_source_buffer_create(m_file.data(), m_file.size(), 0, nullptr);
    zip* const archive = zip_open_from_source(source, ZIP_RDONLY, nullptr);
    if (!archive) {
        zip_source_free(source);
        failAsDamaged("its list of contents is unreadable");
    }
    m_archive.reset(archive, zip_discard);
}

bool XmlArchive::contains(const std::string& part) const {
    return zip_name_locate(m_archive.get(), part.c_str(), ZIP_FL_NOCASE) >= 0;
}

void XmlArchive::scan(const std::string& part, const ElementVisitor& visit) const {
    zip_stat_t status;
    if (zip_stat(m_archive.get(), part.c_str(), ZIP_FL_NOCASE, &status) != 0)
        return;
    const auto size = static_cast<double>(status.size);
    checkSize(size);
    PartDevice device(m_archive.get(), status.index);
    QXmlStreamReader xml(&device);
    while (!xml.atEnd())
        if (xml.readNext() == QXmlStreamReader::StartElement && !visit(xml, std::min(device.unpacked() / size, 1.0)))
            return;
    if (xml.hasError())
        failAsDamaged(concat(part, " is not whole"));
}

std::string XmlArchive::textFrom(const std::string& part, std::string_view marker) const {
    zip_stat_t status;
    if (zip_stat(m_archive.get(), part.c_str(), ZIP_FL_NOCASE, &status) != 0)
        return {};
    checkSize(static_cast<double>(status.size));
    PartDevice device(m_archive.get(), status.index);
    std::string text;
    for (QByteArray block; !(block = device.read(1 << 16)).isEmpty();) {
        text.append(block.constData(), block.size());
        // The end of a block stays, since the marker may start there.
        text.erase(0, std::min(text.find(marker), text.size() - std::min(text.size(), marker.size())));
    }
    return text.starts_with(marker) ? text : "";
}

} // namespace cairn::reading
