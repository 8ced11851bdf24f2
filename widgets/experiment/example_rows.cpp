#include "widgets/experiment/example_rows.h"

#include "core/data/arrays/array_set.h"
#include "widgets/base/strings.h"

namespace cairn {
namespace {

std::vector<const StoredArray*> arraysWithRows(const Part& part) {
    std::vector<const StoredArray*> arrays;
    for (const StoredArray& array : part.arrays ? std::span(part.arrays->arrays) : std::span<const StoredArray>())
        if (part.arrays->hasRows(array) && (array.numbers || findColumn(part.arrays->columns, array.name)))
            arrays.push_back(&array);
    return arrays;
}

/// Its one value, or its first few.
QString rowText(const ArraySet& set, const StoredArray& array, std::int64_t row) {
    if (const Column* column = findColumn(set.columns, array.name); column && !array.type.starts_with("float"))
        return qs(cellText(*column, row));
    constexpr std::int64_t mostShown = 6;
    const std::int64_t size = elementCount(array.rowShape());
    std::vector<double> values(std::min(size, mostShown));
    array.numbers->read(row * size, values);
    QStringList texts;
    for (const double value : values)
        texts << (array.type.starts_with("float") ? QString::number(value, 'g', 4) : qs(numberText(value)));
    return texts.join(", ") + (size > mostShown ? ", …" : "");
}

} // namespace

QImage thumbnail(const ImageSet& images, std::int64_t index, int side) {
    const std::int64_t plane = images.shape[1] * images.shape[2];
    const auto* const red =
        reinterpret_cast<const std::uint8_t*>(images.pixels.data()) + index * images.shape[0] * plane;
    const std::int64_t next = images.shape[0] == 3 ? plane : 0;
    QImage image(static_cast<int>(images.shape[2]), static_cast<int>(images.shape[1]), QImage::Format_RGB32);
    auto* const pixels = reinterpret_cast<QRgb*>(image.bits());
    for (std::int64_t i = 0; i < plane; ++i)
        pixels[i] = qRgb(red[i], red[i + next], red[i + 2 * next]);
    return image.scaled(side, side, Qt::KeepAspectRatio, Qt::SmoothTransformation);
}

Rows withExamples(Rows lead, const Part& part, std::function<std::int64_t(std::int64_t)> rowOf) {
    const auto own = static_cast<int>(lead.headings.size());
    QStringList headings = lead.headings;
    if (part.images)
        headings << QObject::tr("Image");
    for (const Column& column : part.table ? std::span(part.table->columns) : std::span<const Column>())
        headings << qs(column.name);
    const std::vector<const StoredArray*> arrays = arraysWithRows(part);
    for (const StoredArray* array : arrays)
        headings << qs(array->name);
    return {headings, lead.count,
            [own, part, arrays, cell = std::move(lead.cell), rowOf = std::move(rowOf)](std::int64_t row, int column) {
                if (column < own)
                    return cell(row, column);
                const std::int64_t source = rowOf(row);
                if (part.table)
                    return Cell(qs(cellText(part.table->columns[column - own], source)));
                if (part.arrays)
                    return Cell(rowText(*part.arrays, *arrays[column - own], source));
                Cell picture(part.images->names.empty() ? QString::number(source) : qs(part.images->names[source]));
                picture.image = thumbnail(*part.images, source, 48);
                return picture;
            }};
}

} // namespace cairn
