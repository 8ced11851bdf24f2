#pragma once

#include "core/checkpoint/pickle/unpickle.h"

// Cairn's own reading of the calls that it knows. Each function gives nothing for a call that is not its concern.
namespace cairn {

/// The value that `call` stands for, or else the call itself.
Value rebuild(const Object& call, const PickleContext& context);

std::optional<Value> rebuildBuiltin(const Object& call, const PickleContext& context);
std::optional<Value> rebuildTorch(const Object& call, const PickleContext& context);
std::optional<Value> rebuildNumPy(const Object& call, const PickleContext& context);

/// Throws an Error if the tuple is too short.
const Value& itemOf(const Value& tuple, std::size_t position);
/// Turns big-endian elements round, in a copy.
Bytes swapBytes(const Bytes& elements, DType dtype, FileSource& source);

} // namespace cairn
