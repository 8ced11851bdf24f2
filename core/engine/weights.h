#pragma once

#include "core/base/array.h"
#include "core/engine/fusion/kernels.h"
#include "core/network/graph.h"
#include "core/network/module.h"
#include "core/train/device.h"

#include <map>
#include <set>

namespace at {
class Tensor;
struct Generator;
} // namespace at

namespace cairn {

class Network;

/// A network's live tensors. All the parameters that learn lie end to end in one tensor, and so do their
/// gradients, so that an optimizer's step is one call and a snapshot is one copy.
class Weights {
public:
    /// Where an entry lies in the block of floats, or in that of all other dtypes, counted in its own elements. A tied
    /// entry lies where its owner does.
    struct Placement {
        Entry entry;
        std::int64_t offset = 0;
        Shape strides;
        bool learns = false;
    };

    /// `frozen` names layers, as their keys begin. Throws an Error if one names nothing that has parameters.
    /// With `kernels`, plans over these weights use the fused steps, and the weights lie as those want them.
    /// The `idle` keys do not learn either, since no gradient reaches them.
    explicit Weights(const Network& network, const std::vector<std::string>& frozen = {},
                     const Kernels* kernels = fastKernels(), Device device = Device::Cpu,
                     const std::set<std::string>& idle = {});
    ~Weights();

    /// Draws as PyTorch does when it builds the layers in order.
    void initialise(const at::Generator& generator);
    /// Copies the tensors of `state`, each of which must be the network's and of its shape.
    void load(const StateDict& state);
    /// A deep copy.
    StateDict stateDict() const;
    bool allFinite() const;

    const at::Tensor& tensor(const std::string& key) const;
    /// Null unless the key names a parameter that learns.
    at::Tensor* gradient(const std::string& key) const;
    const std::vector<std::string>& frozen() const { return m_frozen; }
    const Kernels* kernels() const { return m_kernels; }
    bool isOnGpu() const;
    at::Tensor& learning() const;
    at::Tensor& gradients() const;
    /// In the order of the state dict.
    const std::vector<Placement>& placements() const { return m_placements; }
    /// Throws an Error if there is no such key.
    const Placement& placementOf(const std::string& key) const;

private:
    struct Tensors;

    std::vector<std::string> m_frozen;
    std::shared_ptr<const Program> m_firstValues;
    const Kernels* m_kernels;
    std::vector<Placement> m_placements;
    std::map<std::string, std::size_t> m_positions;
    std::unique_ptr<Tensors> m_tensors;
};

/// A deep copy, in main memory, of the bytes of a dense tensor.
Bytes copyBytes(const at::Tensor& tensor);
/// One entry's part of a block that is laid out as the weights are.
Array viewIn(const Bytes& block, const Weights::Placement& placement);
void copyInto(const at::Tensor& block, const Weights::Placement& placement, const Array& values);

} // namespace cairn
