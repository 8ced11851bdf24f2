#pragma once

#include "core/base/samples.h"
#include "core/train/recipe.h"

namespace at {
class Tensor;
}

namespace cairn {

class Plan;
struct Graph;

/// Hands out rows a batch at a time, in an order that is set once for each pass.
class Feed {
public:
    /// With `resident`, the inputs are copied once to that tensor's device, and gathered there. Augmented images and
    /// packed categories are always made on the processor. The samples must outlive it.
    Feed(const Samples& samples, const at::Tensor* resident, const Augmentation& augmentation = {});
    ~Feed();

    const Samples& samples() const { return m_samples; }
    /// With augmentation, `variations` picks one change for each place in the order, for all the images of that row.
    void setOrder(std::vector<std::int64_t> order, std::vector<std::int64_t> variations = {});
    /// With this one of the samples' inputs, from this place in the order on.
    void fill(std::int64_t first, at::Tensor& batch, std::size_t input = 0) const;
    /// The same for each of the plan's inputs. `inputs` is from inputsFor().
    void fill(std::int64_t first, const Plan& plan, std::span<const std::size_t> inputs) const;
    void copyTargets(std::int64_t first, std::int64_t count, float* targets) const;

private:
    struct Resident;

    void gather(const Field& field, std::int64_t first, std::int64_t count, void* batch) const;

    const Samples& m_samples;
    Augmentation m_augmentation;
    std::vector<std::int64_t> m_order;
    std::vector<std::int64_t> m_variations;
    std::unique_ptr<Resident> m_resident;
};

/// For each of the graph's inputs, the place of the field with its name. Throws an Error if none has its name and type.
std::vector<std::size_t> inputsFor(const Graph& graph, const Samples& samples);

} // namespace cairn
