#include "core/data/images/formats/decoders.h"
#include "core/data/images/formats/orientation.h"

#include <webp/demux.h>

#include <memory>

namespace cairn {
namespace {

std::string_view chunkOf(const WebPDemuxer* chunks, const char* name) {
    WebPChunkIterator found{};
    WebPDemuxGetChunk(chunks, name, 1, &found);
    return {reinterpret_cast<const char*>(found.chunk.bytes), found.chunk.size};
}

} // namespace

Picture decodeWebp(std::string_view file, const Decoding& decoding) {
    Picture picture = decodeWithQt(file, decoding);
    const WebPData data{reinterpret_cast<const std::uint8_t*>(file.data()), file.size()};
    const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> chunks(WebPDemux(&data), WebPDemuxDelete);
    picture.orientation = orientationIn(chunkOf(chunks.get(), "EXIF"), chunkOf(chunks.get(), "XMP "));
    picture.profile = chunkOf(chunks.get(), "ICCP");
    picture.hasMoreFrames = WebPDemuxGetI(chunks.get(), WEBP_FF_FRAME_COUNT) > 1;
    return picture;
}

} // namespace cairn
