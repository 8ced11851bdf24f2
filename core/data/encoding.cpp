#include "core/data/encoding.h"

#include "core/base/lists.h"
#include "core/data/arrays/array_encoding.h"
#include "core/data/labels.h"
#include "core/data/target.h"
#include "core/platform/memory.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cairn {
namespace {

/// Sines differ in their last bit between C libraries. Rounding keeps that out of the data's fingerprint.
float rounded(double wave) {
    return static_cast<float>(std::round(wave * 4096) / 4096) + 0.0F;
}

/// A few levels are quicker to copy as they are, and a GPU can then keep the rows.
bool isPacked(const InputColumn& input) {
    constexpr std::int64_t mostPlainLevels = 16;
    return input.isOneHot() && input.levelScalings.empty() && input.width() > mostPlainLevels;
}

/// Writes one column's inputs, and keeps count of its unseen categories.
class ColumnEncoder {
public:
    ColumnEncoder(const InputColumn& input, const Part& part, bool respelt)
        : m_input(input),
          m_column(inputColumnIn(part, input)),
          m_levels(positionsAmong(input.levels, m_column.labels, respelt)),
          m_unseen(m_levels.size()) {}

    /// `out` starts at this column in the first of the rows, and holds zeros.
    void encode(std::span<const std::int64_t> rows, float* out, std::int64_t stride) {
        for (const std::int64_t row : rows) {
            if (m_input.kind == ColumnKind::Category)
                encodeCategory(m_column.codes[row], out);
            else
                encodeNumber(m_column.numbers[row], out);
            out += stride;
        }
    }

    void report(std::vector<std::string>& notes) const {
        std::vector<std::string> names;
        std::int64_t rows = 0;
        for (std::size_t code = 0; code < m_unseen.size(); ++code) {
            rows += m_unseen[code];
            if (m_unseen[code] > 0)
                names.push_back(inQuotes(m_column.labels[code]));
        }
        if (rows > 0)
            notes.push_back(concat("In ", counted(rows, "row"), ", ", inQuotes(m_input.name),
                                   " has a value unseen in the fit rows, which counts as missing: ", listed(names, 4),
                                   '.'));
    }

private:
    void encodeCategory(std::int32_t code, float* out) {
        const std::int64_t level = code >= 0 ? m_levels[code] : -1;
        if (code >= 0 && level < 0)
            ++m_unseen[code];
        if (m_input.coded)
            return encodeNumber(level < 0 ? NAN : static_cast<double>(level), out);
        const bool hasInput = level >= 0 && level < m_input.width();
        if (isPacked(m_input))
            *out = hasInput ? static_cast<float>(level) : -1;
        else if (hasInput)
            out[level] = 1;
        for (const Scaling& scaling : m_input.levelScalings) {
            *out = static_cast<float>(scaling.apply(*out));
            ++out;
        }
    }

    void encodeNumber(double cell, float* out) const {
        const bool known = std::isfinite(cell) && !m_input.constant;
        *out++ = static_cast<float>(m_input.scaling.apply(known ? cell : m_input.fill));
        for (const double period : m_input.periods) {
            const double angle = 2 * std::numbers::pi * std::fmod(cell, period) / period;
            *out++ = known ? rounded(std::sin(angle)) : 0;
            *out++ = known ? rounded(std::cos(angle)) : 0;
        }
    }

    const InputColumn& m_input;
    const Column& m_column;
    std::vector<std::int64_t> m_levels;
    std::vector<std::int64_t> m_unseen;
};

void encodeTable(const Selection& selection, const Preprocessing& preprocessing, Field& field,
                 std::vector<std::string>& notes) {
    std::vector<std::int64_t> starts;
    std::int64_t width = 0;
    for (const InputColumn& input : preprocessing.columns) {
        starts.push_back(width);
        if (isPacked(input))
            field.packed.push_back({width, input.width()});
        width += isPacked(input) ? 1 : input.width();
    }
    const std::int64_t rows = std::ssize(selection.rows);
    requireMemory(static_cast<double>(rows) * static_cast<double>(width) * sizeof(float),
                  concat(counted(rows, "row"), " of ", counted(width, "input")), "Put some columns in data.ignore.");
    std::vector<ColumnEncoder> encoders = mapped(preprocessing.columns, [&](const InputColumn& input) {
        return ColumnEncoder(input, selection.part, preprocessing.spelling.has_value());
    });

    std::vector<float> inputs(rows * width);
    // A block of rows at a time, so that the output stays in the cache while each column writes to it.
    constexpr std::int64_t blockRows = 1024;
    for (std::int64_t first = 0; first < rows; first += blockRows)
        for (std::size_t i = 0; i < encoders.size(); ++i)
            encoders[i].encode(std::span(selection.rows).subspan(first, std::min(blockRows, rows - first)),
                               inputs.data() + first * width + starts[i], width);
    for (const ColumnEncoder& encoder : encoders)
        encoder.report(notes);
    field.values = Bytes::own(std::move(inputs));
}

Bytes imageInputs(const Selection& selection, const Preprocessing& preprocessing) {
    const ImageSet& images = *selection.part.images;
    if (images.shape != preprocessing.imageShape)
        throw Error("The network takes images of shape ", formatShape(preprocessing.imageShape), ", but those of ",
                    selection.part.name, " are ", formatShape(images.shape), '.');
    if (std::ssize(selection.rows) == images.count && std::ranges::is_sorted(selection.rows))
        return images.pixels;
    const std::int64_t size = elementCount(images.shape);
    std::vector<std::byte> pixels;
    pixels.reserve(selection.rows.size() * size);
    for (const std::int64_t row : selection.rows)
        pixels.insert(pixels.end(), images.pixels.data() + row * size, images.pixels.data() + (row + 1) * size);
    return Bytes::own(std::move(pixels));
}

} // namespace

Samples encodeInputs(const Selection& selection, const Preprocessing& preprocessing, std::vector<std::string>& notes) {
    const Part& part = selection.part;
    if (preprocessing.kind() != part.kind())
        throw Error("The network takes ", describeKind(preprocessing.kind()), ", but ", part.name,
                    part.table ? " is " : " holds ", describeKind(part.kind()), '.');
    if (part.arrays)
        return {std::ssize(selection.rows), encodeArrays(selection, preprocessing.arrays)};
    Field field{
        .name = "x", .rowShape = preprocessing.inputShape(), .pixelLevels = pixelLevels(preprocessing.channels)};
    if (part.table)
        encodeTable(selection, preprocessing, field, notes);
    else
        field.values = imageInputs(selection, preprocessing);
    return {std::ssize(selection.rows), {std::move(field)}};
}

Samples encodeRows(const Selection& selection, const Preprocessing& preprocessing, const std::string& target,
                   std::vector<std::string>& notes) {
    Samples samples = encodeInputs(selection, preprocessing, notes);
    samples.setTargets(
        mapped(targetValues(selection, target, preprocessing.classes, preprocessing.spelling.has_value()),
               [&](double value) { return static_cast<float>(preprocessing.targetScaling.apply(value)); }));
    return samples;
}

std::vector<float> pixelLevels(std::span<const Scaling> channels) {
    std::vector<float> levels;
    for (const Scaling& channel : channels)
        for (int byte = 0; byte < 256; ++byte)
            levels.push_back((static_cast<float>(byte) / 255 - static_cast<float>(channel.mean)) /
                             static_cast<float>(channel.deviation));
    return levels;
}

} // namespace cairn
