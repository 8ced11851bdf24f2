#include "core/base/error.h"
#include "core/data/images/formats/decoders.h"

#include <QBuffer>
#include <QImageReader>
#include <QtEndian>

namespace cairn {
namespace {

/// Qt reads such a file without complaint, and leaves the missing rows unset.
bool isTruncatedBmp(std::string_view file) {
    return file.starts_with("BM") && file.size() >= 6 && qFromLittleEndian<quint32>(&file[2]) > file.size();
}

bool isGrey(QImage::Format format) {
    return format == QImage::Format_Grayscale8 || format == QImage::Format_Grayscale16;
}

bool hasPalette(QImage::Format format) {
    return format <= QImage::Format_Indexed8;
}

void copyPixels(QImage image, const Decoding& decoding, Picture& picture) {
    picture.allocate(!decoding.raw && image.hasAlphaChannel());
    const bool deepGrey = image.format() == QImage::Format_Grayscale16;
    // Qt would round 16-bit colour to 8 bits, where PIL keeps the high byte.
    const bool deepColour = image.depth() >= 64;
    if (!deepGrey)
        image.convertTo(deepColour ? QImage::Format_RGBA64 : QImage::Format_RGBA8888);
    for (int row = 0; row < image.height(); ++row) {
        const uchar* const bytes = image.constScanLine(row);
        if (deepGrey || deepColour)
            picture.setDeepRow(row, reinterpret_cast<const std::uint16_t*>(bytes), deepGrey ? 1 : 4,
                               decoding.bitsFor(deepGrey));
        else
            picture.setRow(row, bytes, 4);
    }
}

} // namespace

Picture decodeWithQt(std::string_view file, const Decoding& decoding) {
    if (isTruncatedBmp(file))
        throw Error(imageEndsEarly);
    QBuffer buffer;
    buffer.setData(QByteArrayView(file).toByteArray());
    QImageReader reader(&buffer);
    // Qt shows a palette, and so whether it is grey, only with the pixels.
    if (decoding.detail == Detail::Header && !reader.size().isEmpty() && !hasPalette(reader.imageFormat()))
        return {isGrey(reader.imageFormat()) ? 1 : 3, reader.size().height(), reader.size().width()};

    QImage image = reader.read();
    if (image.isNull())
        throw Error(reader.errorString().toStdString(), '.');
    const bool grey = isGrey(image.format()) || (hasPalette(image.format()) && image.allGray());
    Picture picture{grey ? 1 : 3, image.height(), image.width()};
    copyPixels(std::move(image), decoding, picture);
    return picture;
}

} // namespace cairn
