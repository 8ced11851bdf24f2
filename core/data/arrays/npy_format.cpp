#include "core/data/arrays/npy_format.h"

#include "core/base/parse_number.h"
#include "core/base/unicode.h"
#include "core/checkpoint/binary.h"
#include "core/checkpoint/numpy_types.h"
#include "core/checkpoint/pickle/rebuild.h"
#include "core/checkpoint/shape_from.h"

#include <algorithm>

namespace cairn {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

struct Header {
    /// Such as "f4". Empty for a structured dtype.
    std::string_view code;
    bool bigEndian = false;
    bool columnMajor = false;
    Shape shape;
};

[[noreturn]] void failOnHeader(std::string_view key) {
    failDamaged("the header of an array does not give its ", inQuotes(key));
}

/// The header is a Python dict of three keys. This gives the rest of it, from the value of one of them.
std::string_view valueOf(std::string_view header, std::string_view key) {
    for (const char quote : {'\'', '"'}) {
        const std::string quoted = concat(quote, key, quote);
        // The fields of a structured dtype may have any name, and NumPy writes them between the first key and the rest.
        const std::size_t at = key == "descr" ? header.find(quoted) : header.rfind(quoted);
        if (at == std::string_view::npos)
            continue;
        if (const std::string_view rest = trimmed(header.substr(at + quoted.size())); rest.starts_with(':'))
            return trimmed(rest.substr(1));
    }
    failOnHeader(key);
}

Shape shapeIn(std::string_view value) {
    const std::size_t end = value.find(')');
    if (!value.starts_with('(') || end == std::string_view::npos)
        failOnHeader("shape");
    Shape shape;
    for (std::string_view rest = trimmed(value.substr(1, end - 1)); !rest.empty();) {
        const std::size_t comma = std::min(rest.find(','), rest.size());
        std::string_view digits = trimmed(rest.substr(0, comma));
        // Python 2 wrote 3L.
        if (digits.ends_with('L'))
            digits.remove_suffix(1);
        if (shape.emplace_back(parseNumber<std::int64_t>(digits).value_or(-1)) < 0)
            failOnHeader("shape");
        requireFewDimensions(std::ssize(shape));
        rest = trimmed(rest.substr(std::min(comma + 1, rest.size())));
    }
    return shape;
}

Header readHeader(Cursor& cursor) {
    if (cursor.text(magic.size()) != magic)
        failDamaged("one of its arrays does not start as an .npy file does");
    const int version = cursor.read<std::uint8_t>();
    cursor.skip(1);
    if (version < 1 || version > 3)
        throw Error("It is in version ", version, " of the .npy format, and Cairn reads versions 1 to 3.");
    const std::string_view text =
        cursor.text(version == 1 ? cursor.read<std::uint16_t>() : cursor.read<std::uint32_t>());

    const std::string_view order = valueOf(text, "fortran_order");
    if (!order.starts_with("True") && !order.starts_with("False"))
        failOnHeader("fortran_order");
    Header header{.columnMajor = order.starts_with("True"), .shape = shapeIn(valueOf(text, "shape"))};
    const std::string_view type = valueOf(text, "descr");
    if (type.starts_with('['))
        return header;
    const std::size_t end = type.find_first_of("'\"", 1);
    if (type.find_first_of("'\"") != 0 || end == std::string_view::npos || end < 3)
        failOnHeader("descr");
    header.bigEndian = type[1] == '>';
    const std::size_t start = std::string_view("<>|=").find(type[1]) == std::string_view::npos ? 1 : 2;
    header.code = type.substr(start, end - start);
    return header;
}

Bytes elementsAt(Cursor& cursor, const Shape& shape, std::size_t width) {
    Bytes elements = cursor.elements(elementCount(shape), width);
    // numpy.load would give the first, and say nothing of the rest.
    if (looksLikeNpy(cursor.text(cursor.remaining())))
        throw Error("It holds several arrays, one after another. Save them by name, with numpy.savez.");
    return elements;
}

Array numbersAt(Cursor& cursor, const Header& header, DType dtype, FileSource& source) {
    const Bytes elements = elementsAt(cursor, header.shape, dtypeSize(dtype));
    const Array stored = numPyArray(dtype, header.shape, header.columnMajor,
                                    header.bigEndian ? swapBytes(elements, dtype, source) : elements);
    // A copy is aligned, and outlasts a script that writes the file again.
    source.claim(elements.size());
    std::vector<std::byte> copy;
    copy.reserve(elements.size());
    stored.streamBytes([&](std::span<const std::byte> piece) { copy.insert(copy.end(), piece.begin(), piece.end()); });
    return {dtype, header.shape, Bytes::own(std::move(copy))};
}

std::vector<std::string> textsAt(Cursor& cursor, const Header& header, FileSource& source) {
    const bool isUnicode = header.code[0] == 'U';
    const std::optional<std::uint32_t> length = parseNumber<std::uint32_t>(header.code.substr(1));
    if (!length)
        failOnHeader("descr");
    const std::size_t width = *length * (isUnicode ? sizeof(char32_t) : 1);
    Bytes elements = elementsAt(cursor, header.shape, width);
    if (width == 0 || std::ranges::count_if(header.shape, [](std::int64_t size) { return size > 1; }) > 1)
        return {};
    if (isUnicode && header.bigEndian)
        elements = swapBytes(elements, DType::UInt32, source);
    source.claim(elements.size() + elements.size() / width * sizeof(std::string));
    std::vector<std::string> texts;
    for (Cursor all(elements); all.remaining() > 0;) {
        const Bytes one = all.bytes(width);
        texts.push_back(isUnicode ? numPyString(one) : withBytesSpeltOut(one.text().substr(0, one.text().find('\0'))));
    }
    return texts;
}

/// The type and the refusal of an array that has neither numbers nor strings to give.
std::pair<std::string, std::string> explainCode(std::string_view code) {
    if (code.empty())
        return {"records", "has a structured dtype. Save each of its fields as an array of its own."};
    if (code[0] == 'O')
        return {"objects", "holds Python objects, which only running a pickle could read. Save it with .astype(float) "
                           "or .astype(str), and pad rows of different lengths to one."};
    if (code[0] == 'M' || code[0] == 'm')
        return {"times", "holds dates or durations. Save it with .astype(float)."};
    // The file does not say which processor's long double it holds.
    if (code == "f12" || code == "f16" || code == "c24" || code == "c32")
        return {"long double", "holds long doubles, whose bits differ between machines. Save it with .astype(float)."};
    return {"unknown", concat("has the dtype ", inQuotes(validUtf8(code)), ". Save it with .astype(float).")};
}

} // namespace

bool looksLikeNpy(std::string_view file) {
    return file.starts_with(magic);
}

StoredArray parseNpy(const Bytes& contents, FileSource& source) {
    Cursor cursor(contents);
    const Header header = readHeader(cursor);
    StoredArray array{.shape = header.shape};
    if (const std::optional<DType> dtype = dtypeOfNumPy(header.code)) {
        array.type = dtypeName(*dtype);
        array.numbers = numbersAt(cursor, header, *dtype, source);
    } else if (header.code.starts_with('U') || header.code.starts_with('S')) {
        array.type = "text";
        array.texts = textsAt(cursor, header, source);
        array.refusal = "holds text, which a network cannot take. Turn it into numbers first.";
    } else {
        std::tie(array.type, array.refusal) = explainCode(header.code);
    }
    return array;
}

std::string npyHeader(DType dtype, const Shape& shape) {
    std::string text = concat("{'descr': '", dtypeSize(dtype) == 1 ? '|' : '<', numPyCode(dtype),
                              "', 'fortran_order': False, 'shape': (");
    for (const std::int64_t size : shape)
        text += concat(size, ", ");
    text += "), }";
    std::string header = concat(magic, '\1', '\0');
    constexpr std::size_t alignment = 64;
    text.append(alignment - 1 - (header.size() + sizeof(std::uint16_t) + text.size()) % alignment, ' ') += '\n';
    appendLittleEndian(header, static_cast<std::uint16_t>(text.size()));
    return header + text;
}

} // namespace cairn
