#include "core/engine/scalar_type.h"

#include "core/base/error.h"

#include <c10/core/ScalarType.h>

namespace cairn {

c10::ScalarType scalarTypeOf(DType dtype) {
    for (const auto& [ours, theirs] : {std::pair{DType::Float32, c10::kFloat},
                                       {DType::Float64, c10::kDouble},
                                       {DType::Int64, c10::kLong},
                                       {DType::UInt8, c10::kByte},
                                       {DType::Bool, c10::kBool}})
        if (ours == dtype)
            return theirs;
    throw Error("Cairn does not compute with ", dtypeName(dtype), '.');
}

} // namespace cairn
