#include "core/data/reading/text_blocks.h"

#include "core/base/error.h"

#include <QStringDecoder>

#include <algorithm>

namespace cairn::reading {
namespace {

/// Whole pages, and small enough for a block's cells to stay in the processor's cache.
constexpr std::size_t blockBytes = 1 << 16;

bool looksBinary(const QString& text) {
    const auto controls = std::ranges::count_if(text, [](QChar letter) { return letter.unicode() < '\t'; });
    return controls > 2 && controls * 50 > text.size();
}

} // namespace

void scanText(const Bytes& mappedFile, const std::string& encoding, const BlockVisitor& visit) {
    const std::string_view bytes = mappedFile.text();
    QStringDecoder decoder = encoding.empty()
                                 ? QStringDecoder(QStringDecoder::encodingForData(bytes).value_or(QStringDecoder::Utf8))
                                 : QStringDecoder(encoding.c_str());
    if (!decoder.isValid())
        throw Error("data.encoding is ", inQuotes(encoding),
                    R"(, which is not known. Use a name such as "utf-8", "utf-16le" or "windows-1252".)");
    QStringEncoder encoder(QStringEncoder::Utf8);
    for (std::size_t start = 0; start < bytes.size(); start += blockBytes) {
        const std::string_view block = bytes.substr(start, blockBytes);
        const QString text = decoder(block);
        if (start == 0 && looksBinary(text))
            throw Error("It holds binary data, not a table. Save the table as CSV or .xlsx or, if this is UTF-16 text "
                        R"(without a byte-order mark, set data.encoding = "utf-16le".)");
        if (decoder.hasError()) {
            const auto line = std::ranges::count(bytes.substr(0, start), '\n') + 1 +
                              text.left(text.indexOf(QChar::ReplacementCharacter)).count('\n');
            throw Error("Line ", formatCount(line), " is not ", decoder.name(),
                        R"( text. Save the file as UTF-8, or name its encoding: data.encoding = "windows-1252" )"
                        "reads what Excel saves in western Europe and the Americas.");
        }
        // Pages that were read would otherwise count as this program's memory, beside the table itself.
        mappedFile.slice(start, block.size()).release();
        const QByteArray utf8 = encoder(text);
        if (!visit({utf8.constData(), static_cast<std::size_t>(utf8.size())},
                   static_cast<double>(start + block.size()) / static_cast<double>(bytes.size())))
            return;
    }
}

} // namespace cairn::reading
