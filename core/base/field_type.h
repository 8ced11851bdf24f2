#pragma once

#include "core/base/dtype.h"
#include "core/base/shape.h"

namespace cairn {

/// What a network is told of one of its inputs.
struct FieldType {
    std::string name;
    Shape rowShape;
    DType dtype = DType::Float32;

    bool operator==(const FieldType&) const = default;
};

} // namespace cairn
