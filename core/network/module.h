#pragma once

#include "core/network/notation/arguments.h"

namespace cairn {

struct OperationKind;

/// One tensor of a state dict.
struct Entry {
    enum class Role { Parameter, Buffer, Counter };

    std::string key;
    Shape shape;
    Role role = Role::Parameter;
    /// It starts uniform in ±bound or, if that is 0, filled with `fill`, unless its network has a program for that.
    double bound = 0;
    double fill = 0;
    MemoryLayout layout = MemoryLayout::RowMajor;
    /// For a tied tensor, the key of the entry that owns it.
    std::string sameAs;
    /// Only a buffer can be of another.
    DType ownDtype = DType::Float32;
    /// For a parameter whose source says that it needs no gradient.
    bool isFixed = false;
    /// As in Operation.
    int line = 0;

    DType dtype() const { return role == Role::Counter ? DType::Int64 : ownDtype; }
    TensorType type() const { return {shape, dtype(), layout}; }
    const std::string& ownerKey() const { return sameAs.empty() ? key : sameAs; }
    /// Whether `model.parameters()` lists it under this key.
    bool isOwnParameter() const { return role == Role::Parameter && sameAs.empty(); }
};

/// A node of the tree that names a network's tensors. What is computed with them is in the graph.
struct Module {
    Arguments arguments;
    /// The prefix of its keys: "layers.0".
    std::string path;
    /// Null for a container, and for any module that was read from Python.
    const OperationKind* kind = nullptr;
    /// Its own tensors, without those of its children.
    std::vector<Entry> entries;
    std::vector<Module> children;
    /// The shape of one row of what it returns.
    Shape output;
    /// For one of PyTorch's own layers that was read from Python, the call that made it: "Linear(784, 10)".
    std::string call;
    /// As in Operation.
    int line = 0;
};

} // namespace cairn
