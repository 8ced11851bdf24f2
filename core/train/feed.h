#pragma once

#include "core/train/batch.h"

namespace at {
class Tensor;
}

namespace cairn {

/// Fills a plan's input with rows, in an order that is set once for each pass.
class Feed {
public:
    /// With `resident`, the rows are copied once to that tensor's device, and gathered there. Augmented images and
    /// packed categories are always made on the processor. The samples must outlive it.
    Feed(const Samples& samples, const at::Tensor* resident, const Augmentation& augmentation = {});
    ~Feed();

    /// With augmentation, `variations` picks one change for each place in the order.
    void setOrder(std::vector<std::int64_t> order, std::vector<std::int64_t> variations = {});
    const std::vector<std::int64_t>& order() const { return m_order; }
    /// From this place in the order on.
    void fill(std::int64_t first, at::Tensor& batch) const;

private:
    struct Resident;

    const Samples& m_samples;
    Augmentation m_augmentation;
    std::vector<std::int64_t> m_order;
    std::vector<std::int64_t> m_variations;
    std::unique_ptr<Resident> m_resident;
};

} // namespace cairn
