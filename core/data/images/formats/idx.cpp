#include "core/data/images/formats/idx.h"

#include "core/base/shape.h"
#include "core/platform/memory.h"

#include <QRegularExpression>
#include <QtEndian>

#include <zlib.h>

#include <algorithm>

namespace cairn {
namespace {

/// Reads a file that may be gzipped.
class Unzipper {
public:
    Unzipper(const Path& file, const Progress& progress)
        : m_file(file), m_progress(progress), m_stream(gzopen(file.c_str(), "rbe"), gzclose) {
        if (!m_stream)
            failOnFile(file, "open");
    }

    std::vector<std::uint8_t> take(std::size_t count) {
        constexpr std::size_t chunk = 1 << 20;
        std::vector<std::uint8_t> bytes;
        bytes.reserve(count);
        while (bytes.size() < count) {
            m_progress.check();
            const std::size_t wanted = std::min(chunk, count - bytes.size());
            bytes.resize(bytes.size() + wanted);
            if (gzfread(&bytes[bytes.size() - wanted], 1, wanted, m_stream.get()) != wanted)
                fail();
        }
        return bytes;
    }

    std::uint32_t takeNumber() { return qFromBigEndian<quint32>(take(4).data()); }

    /// zlib compares the checksum only on reaching the end.
    void finish() {
        if (gzgetc(m_stream.get()) >= 0 || gzclose(m_stream.release()) != Z_OK)
            fail();
    }

private:
    [[noreturn]] void fail() const {
        throw Error("Cannot read ", m_file.string(), ": it is cut short or damaged. Download it again.");
    }

    const Path& m_file;
    const Progress& m_progress;
    std::unique_ptr<gzFile_s, decltype(&gzclose)> m_stream;
};

struct IdxArray {
    Shape shape;
    std::vector<std::uint8_t> values;
};

IdxArray readIdx(const Path& file, unsigned dimensions, const Progress& progress) {
    constexpr std::uint32_t unsignedBytes = 0x800;
    Unzipper stream(file, progress);
    if (stream.takeNumber() != unsignedBytes + dimensions)
        throw Error(file.string(), " is not an IDX file of bytes in ", counted(dimensions, "dimension"),
                    ", though its name says so. Download it again.");
    IdxArray array;
    double size = 1;
    for (unsigned dimension = 0; dimension < dimensions; ++dimension)
        size *= static_cast<double>(array.shape.emplace_back(stream.takeNumber()));
    if (size == 0)
        throw Error(file.string(), " is empty: its shape is ", formatShape(array.shape), ". Download it again.");
    // Once as it is stored, and once more as the finished set.
    requireMemory(2 * size, concat("Reading ", file.string()), "Use a smaller file.");
    array.values = stream.take(elementCount(array.shape));
    stream.finish();
    return array;
}

QString nameOf(const Path& file) {
    return QString::fromStdString(file.filename());
}

Path withoutGz(const Path& file) {
    return lowercased(file.extension().native()) == ".gz" ? Path(file).replace_extension() : file;
}

ImagePart partOf(const Path& file) {
    for (const QString& word : nameOf(file).split(QRegularExpression("[-_.]")))
        if (const auto part = imagePartNamed(word.toStdString()))
            return *part;
    return ImagePart::Train;
}

ImageList listImages(const Path& file, const Progress& progress) {
    const auto array = std::make_shared<const IdxArray>(readIdx(file, 3, progress));
    const auto read = [array](std::int64_t index, const Decoding& decoding) {
        Picture picture{1, array->shape[1], array->shape[2]};
        const auto start = array->values.begin() + index * picture.area();
        if (decoding.detail == Detail::Pixels)
            picture.planes.assign(start, start + picture.area());
        return picture;
    };
    return {file, array->shape[0], read};
}

} // namespace

bool isIdxFile(const Path& file) {
    const std::string name = withoutGz(file).filename();
    return name.ends_with("idx3-ubyte") || name.ends_with("idx1-ubyte");
}

ImageCatalogue catalogueIdx(const std::vector<Path>& files, const Progress& progress) {
    ImageCatalogue catalogue;
    for (const Path& file : files) {
        // torchvision keeps each download beside its unpacked copy.
        const Path unpacked = withoutGz(file);
        const bool isDuplicate = unpacked != file && std::ranges::find(files, unpacked) != files.end();
        if (!isDuplicate && unpacked.native().ends_with("idx3-ubyte"))
            catalogue.add(partOf(file), listImages(file, progress));
    }
    if (catalogue.parts.empty())
        throw Error(files.front().string(), " holds only labels. Use the file of images, whose name ends in "
                                            "idx3-ubyte, or a folder that has both.");
    return catalogue;
}

void addIdxLabels(ImageList& list, const Progress& progress) {
    const QString name = nameOf(withoutGz(list.origin)).replace("images", "labels").replace("idx3", "idx1");
    const Path unpacked = list.origin.parent_path() / name.toStdString();
    const Path file = std::filesystem::is_regular_file(unpacked) ? unpacked : Path(unpacked.native() + ".gz");
    if (!std::filesystem::exists(file))
        throw Error(list.origin.string(), " has no labels. Put ", name.toStdString(), ", gzipped or not, beside it.");
    const IdxArray labels = readIdx(file, 1, progress);
    if (labels.shape[0] != list.count)
        throw Error(list.origin.string(), " has ", counted(list.count, "image"), ", but ", file.string(), " has ",
                    counted(labels.shape[0], "label"), ". Use two files that belong together.");
    list.labels.assign(labels.values.begin(), labels.values.end());
    list.classes = numberedClasses(list.labels);
}

} // namespace cairn
