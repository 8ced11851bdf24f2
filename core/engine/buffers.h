#pragma once

#include "core/network/tensor_type.h"

#include <memory>
#include <unordered_map>

namespace at {
class Tensor;
}

namespace cairn {

/// A plan's tensors. Buffers get their memory together, once all their uses are known, and those that are never needed
/// at the same moment share it. A step may also assign a new tensor to one, so steps keep these pointers, and never a
/// copy of the tensor.
class Buffers {
public:
    Buffers();
    ~Buffers();

    /// An empty tensor for a step to assign.
    at::Tensor* slot();
    /// Empty until allocate(). Outside the moments from its first need to its last, it holds anything.
    at::Tensor* buffer(const TensorType& type);
    at::Tensor* buffer(const TensorType& type, Shape strides);
    /// `view` may come to lie in the memory of `base`.
    void share(const at::Tensor* view, const at::Tensor* base);
    /// It does nothing for null.
    void needAt(const at::Tensor* tensor, std::int64_t moment);
    /// Keeps later steps from computing in place over it.
    void protect(const at::Tensor* tensor) { m_records.at(tensor).isProtected = true; }
    bool isProtected(const at::Tensor* tensor) const { return m_records.at(tensor).isProtected; }

    /// On the device of `beside`.
    void allocate(const at::Tensor& beside);
    std::int64_t allocatedBytes() const { return m_allocatedBytes; }

private:
    struct Block;
    struct Record {
        std::unique_ptr<at::Tensor> tensor;
        /// A place in m_blocks, or -1.
        std::int64_t block = -1;
        bool isProtected = false;
    };

    std::unordered_map<const at::Tensor*, Record> m_records;
    std::vector<Block> m_blocks;
    std::int64_t m_allocatedBytes = 0;
};

} // namespace cairn
