#include "core/engine/training/batch.h"

#include "core/engine/fusion/team.h"

#include <cstring>

namespace cairn {
namespace {

struct Shift {
    std::int64_t down = 0;
    std::int64_t right = 0;
    bool mirrored = false;
};

Shift shiftFor(const Augmentation& augmentation, std::int64_t variation) {
    const std::int64_t padding = augmentation.cropPadding;
    const std::int64_t places = 2 * padding + 1;
    return {variation % places - padding, variation / places % places - padding, variation >= places * places};
}

void copyPlane(const std::uint8_t* pixels, const float* levels, std::int64_t height, std::int64_t width, Shift shift,
               float* out) {
    if (shift.down == 0 && shift.right == 0 && !shift.mirrored) {
        for (std::int64_t i = 0; i < height * width; ++i)
            out[i] = levels[pixels[i]];
        return;
    }
    for (std::int64_t y = shift.down; y < height + shift.down; ++y) {
        for (std::int64_t column = 0; column < width; ++column) {
            const std::int64_t x = (shift.mirrored ? width - 1 - column : column) + shift.right;
            *out++ = levels[y >= 0 && y < height && x >= 0 && x < width ? pixels[y * width + x] : 0];
        }
    }
}

void copyRows(const Field& field, std::span<const std::int64_t> rows, std::byte* into, const Augmentation& augmentation,
              std::span<const std::int64_t> variations) {
    const std::int64_t size = elementCount(field.rowShape);
    if (field.packed.empty() && !field.isPixels()) {
        const auto copy = [&](std::size_t bytes) {
            for (const std::int64_t row : rows)
                std::memcpy(std::exchange(into, into + bytes), field.values.data() + row * bytes, bytes);
        };
        // With a constant size, the copy of a single target needs no call.
        const std::size_t bytes = size * dtypeSize(field.dtype);
        return bytes == sizeof(float) ? copy(sizeof(float)) : copy(bytes);
    }
    auto* batch = reinterpret_cast<float*>(into);
    if (!field.packed.empty()) {
        for (std::size_t i = 0; i < rows.size(); ++i)
            field.unpackRow(rows[i], batch + i * size);
        return;
    }
    const std::int64_t height = field.rowShape[1];
    const std::int64_t width = field.rowShape[2];
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const Shift shift = variations.empty() ? Shift{} : shiftFor(augmentation, variations[i]);
        const auto* pixels = reinterpret_cast<const std::uint8_t*>(field.values.data()) + rows[i] * size;
        for (std::int64_t channel = 0; channel < field.rowShape[0]; ++channel) {
            copyPlane(pixels, field.pixelLevels.data() + channel * 256, height, width, shift, batch);
            pixels += height * width;
            batch += height * width;
        }
    }
}

} // namespace

std::int64_t variationCount(const Augmentation& augmentation) {
    const std::int64_t places = 2 * augmentation.cropPadding + 1;
    return places * places * (augmentation.flip ? 2 : 1);
}

void gatherRows(const Field& field, std::span<const std::int64_t> rows, void* batch, const Augmentation& augmentation,
                std::span<const std::int64_t> variations) {
    constexpr double multiplicationsPerValue = 16;
    const std::int64_t size = elementCount(field.rowShape);
    const std::size_t rowBytes = size * dtypeSize(field.dtype);
    const int team = teamFor(multiplicationsPerValue * static_cast<double>(size * std::ssize(rows)), std::ssize(rows));
    runTeam(team, [&](int member) {
        const Range part = Range{0, std::ssize(rows)}.part(member, team);
        copyRows(field, rows.subspan(part.first, part.size()), static_cast<std::byte*>(batch) + part.first * rowBytes,
                 augmentation, variations.empty() ? variations : variations.subspan(part.first));
    });
}

} // namespace cairn
