#pragma once

#include "core/base/samples.h"

namespace cairn {

/// As many numbers for each row, such as a network's outputs. Where they would outgrow the data, they are not held, but
/// worked out again for each reading. Copies share them.
class RowValues {
public:
    /// Gets some whole rows, which last only for the call.
    using Take = std::function<void(std::span<const float>)>;
    /// Hands over every row in turn, the same each time.
    using Produce = std::function<void(const Take&)>;

    RowValues() = default;
    RowValues(std::int64_t width, std::vector<float> held);
    RowValues(std::int64_t width, Produce produce) : m_width(width), m_produce(std::move(produce)) {}

    /// Whether this many values for each of the samples are few enough to hold.
    static bool canHold(const Samples& samples, std::int64_t width);

    std::int64_t width() const { return m_width; }
    void forEachBlock(const Take& take) const;
    /// Calls `take` with each row's index and values.
    template <typename TakeRow>
    void forEachRow(const TakeRow& take) const {
        std::int64_t row = 0;
        forEachBlock([&](std::span<const float> block) {
            for (; !block.empty(); block = block.subspan(m_width))
                take(row++, block.first(m_width));
        });
    }
    /// What `change` makes of each block, which has `width` values for each row. Held if these are.
    RowValues changed(std::int64_t width, std::function<std::vector<float>(std::span<const float>)> change) const;
    /// Row after row, however many they are.
    std::vector<float> all() const;

private:
    std::int64_t m_width = 0;
    std::shared_ptr<const std::vector<float>> m_held;
    Produce m_produce;
};

} // namespace cairn
