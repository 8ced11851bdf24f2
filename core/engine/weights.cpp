#include "core/engine/weights.h"

#include "core/base/dotted_path.h"
#include "core/engine/fusion/fusion.h"
#include "core/engine/program.h"
#include "core/engine/scalar_type.h"
#include "core/network/network.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/zeros.h>

#include <algorithm>

namespace cairn {
namespace {

/// Whole cache lines, so that every tensor begins on one. The gaps hold zeros, and no optimizer changes those.
std::int64_t roomFor(const Entry& entry) {
    return (elementCount(entry.shape) + 15) / 16 * 16;
}

at::Tensor partOf(const at::Tensor& block, const Weights::Placement& placement) {
    const at::Tensor typed =
        placement.entry.dtype() == DType::Float32 ? block : block.view(scalarTypeOf(placement.entry.dtype()));
    return typed.as_strided(placement.entry.shape, placement.strides, placement.offset);
}

void checkFrozen(const Network& network, const std::vector<std::string>& frozen) {
    const std::vector<Entry>& entries = network.entries();
    for (const std::string& name : frozen)
        if (std::ranges::none_of(entries, [&](const Entry& entry) { return isWithinAny(entry.key, {name}); }))
            throw Error("train.freeze: the network has no layer with weights called ", inQuotes(name), ". ",
                        suggestion(name, network.layersWithWeights()));
}

} // namespace

struct Weights::Tensors {
    at::Tensor floats;
    /// As bytes.
    at::Tensor others;
    at::Tensor learning;
    at::Tensor gradients;
    std::map<std::string, at::Tensor> values;
    std::map<std::string, at::Tensor> gradientParts;

    const at::Tensor& blockOf(const Placement& placement) const {
        return placement.entry.dtype() == DType::Float32 ? floats : others;
    }
};

Weights::Weights(const Network& network, const std::vector<std::string>& frozen, const Kernels* kernels, Device device,
                 const std::set<std::string>& idle)
    : m_frozen(frozen),
      m_firstValues(network.firstValues()),
      m_kernels(kernels),
      m_tensors(std::make_unique<Tensors>()) {
    checkFrozen(network, frozen);
    std::map<std::string, Shape> wishes = kernels ? fusedStrides(network.graph()) : std::map<std::string, Shape>();
    std::set<std::string> held = idle;
    for (const Entry& entry : network.entries())
        if (entry.isFixed || isWithinAny(entry.key, frozen))
            held.insert(entry.ownerKey());
    for (const Entry& entry : network.entries()) {
        const std::string& key = entry.ownerKey();
        m_positions[entry.key] = m_placements.size();
        m_placements.push_back({entry, 0, wishes.contains(key) ? wishes[key] : entry.type().strides(),
                                entry.role == Entry::Role::Parameter && !held.contains(key)});
    }
    std::int64_t floatCount = 0;
    std::int64_t otherBytes = 0;
    const auto place = [&](bool thoseThatLearn) {
        for (Placement& placement : m_placements) {
            const Entry& entry = placement.entry;
            const bool isFloat = entry.dtype() == DType::Float32;
            const auto unit = static_cast<std::int64_t>(isFloat ? 1 : dtypeSize(entry.dtype()));
            std::int64_t& count = isFloat ? floatCount : otherBytes;
            if (placement.learns == thoseThatLearn && entry.sameAs.empty())
                placement.offset = std::exchange(count, count + unit * roomFor(entry)) / unit;
        }
    };
    place(true);
    const std::int64_t learningCount = floatCount;
    place(false);
    for (Placement& placement : m_placements) {
        const Placement& owner = placementOf(placement.entry.ownerKey());
        placement.offset = owner.offset;
        placement.strides = owner.strides;
    }

    Tensors& tensors = *m_tensors;
    const at::TensorOptions options(device == Device::Cuda ? at::kCUDA : at::kCPU);
    tensors.floats = at::zeros({floatCount}, options);
    tensors.others = at::zeros({otherBytes}, options.dtype(at::kByte));
    tensors.learning = tensors.floats.narrow(0, 0, learningCount);
    tensors.gradients = at::zeros({learningCount}, options);
    for (const Placement& placement : m_placements) {
        tensors.values[placement.entry.key] = partOf(tensors.blockOf(placement), placement);
        if (placement.learns)
            tensors.gradientParts[placement.entry.key] = partOf(tensors.gradients, placement);
    }
}

Weights::~Weights() = default;

void Weights::initialise(const at::Generator& generator) {
    std::vector<at::Tensor> made = m_firstValues ? runProgram(*m_firstValues, &generator) : std::vector<at::Tensor>();
    auto next = made.begin();
    for (const Placement& placement : m_placements) {
        const Entry& entry = placement.entry;
        if (!entry.sameAs.empty())
            continue;
        if (m_firstValues)
            tensor(entry.key).copy_(std::exchange(*next++, {}));
        else if (entry.bound > 0)
            tensor(entry.key).copy_(at::empty(entry.shape).uniform_(-entry.bound, entry.bound, generator));
        else
            tensor(entry.key).fill_(entry.fill);
    }
}

void Weights::load(const StateDict& state) {
    for (const NamedArray& named : state) {
        const Placement& placement = placementOf(named.name);
        copyInto(m_tensors->blockOf(placement), placement, named.array);
    }
}

StateDict Weights::stateDict() const {
    const Bytes floats = copyBytes(m_tensors->floats);
    const Bytes others = copyBytes(m_tensors->others);
    StateDict state;
    state.reserve(m_placements.size());
    for (const Placement& placement : m_placements)
        state.push_back(
            {placement.entry.key, viewIn(placement.entry.dtype() == DType::Float32 ? floats : others, placement)});
    return state;
}

bool Weights::allFinite() const {
    // A sum is finite only if every term is; weights so large that it overflows are lost anyway.
    if (std::isfinite(m_tensors->floats.sum().item<float>()))
        return true;
    // A mask that the source has made a buffer holds minus infinity by design.
    return m_firstValues && std::isfinite(m_tensors->learning.sum().item<float>()) &&
           !m_tensors->floats.isnan().any().item<bool>();
}

const at::Tensor& Weights::tensor(const std::string& key) const {
    return m_tensors->values.at(key);
}

at::Tensor* Weights::gradient(const std::string& key) const {
    const auto found = m_tensors->gradientParts.find(key);
    return found == m_tensors->gradientParts.end() ? nullptr : &found->second;
}

const Weights::Placement& Weights::placementOf(const std::string& key) const {
    const auto found = m_positions.find(key);
    if (found == m_positions.end())
        throw Error("The network has no tensor called ", inQuotes(key), '.');
    return m_placements[found->second];
}

bool Weights::isOnGpu() const {
    return m_tensors->floats.is_cuda();
}

at::Tensor& Weights::learning() const {
    return m_tensors->learning;
}

at::Tensor& Weights::gradients() const {
    return m_tensors->gradients;
}

Bytes copyBytes(const at::Tensor& tensor) {
    const at::Tensor host = tensor.is_cpu() ? tensor : tensor.cpu();
    const auto* const start = static_cast<const std::byte*>(host.const_data_ptr());
    return Bytes::own(std::vector(start, start + tensor.nbytes()));
}

Array viewIn(const Bytes& block, const Weights::Placement& placement) {
    return {placement.entry.dtype(), placement.entry.shape, placement.strides, placement.offset, block};
}

void copyInto(const at::Tensor& block, const Weights::Placement& placement, const Array& values) {
    const Entry& entry = placement.entry;
    if (entry.role == Entry::Role::Counter ? values.size() != 1 : values.shape() != entry.shape)
        throw Error(inQuotes(entry.key), " has the shape ", formatShape(values.shape()), " in the file, but ",
                    formatShape(entry.shape), " in the network.");
    if (entry.role == Entry::Role::Counter) {
        partOf(block, placement).fill_(Value(values).integer());
    } else if (entry.dtype() != DType::Float32) {
        partOf(block, placement).copy_(tensorFrom(values, entry.dtype()));
    } else {
        std::vector<float> floats = values.floats();
        partOf(block, placement).copy_(at::from_blob(floats.data(), entry.shape));
    }
}

} // namespace cairn
