#pragma once

#include "core/base/bounds.h"
#include "core/base/field_type.h"
#include "core/base/value.h"
#include "core/data/scaling.h"

namespace cairn {

/// How one array becomes an input.
struct InputArray {
    /// As the data names it.
    std::string name;
    /// Of a row, as the data has it.
    Shape storedShape;
    FieldType field;
    /// Levels of light, from 0 to 255.
    bool isPixels = false;
    /// The last axis of a row becomes its first.
    bool channelsLast = false;
    /// The axis of the field's rows that holds features or channels. The next two run along it, unless they have one
    /// entry for all.
    std::int64_t axis = 0;
    /// Empty for values that stay as they are.
    std::vector<Scaling> scalings;
    /// The least and the most of the fit rows. Empty unless the field is of floats.
    std::vector<Bounds> seen;

    bool isFloat() const { return field.dtype == DType::Float32; }
    /// Of `count` entries along `axis`, the one for each value of a row.
    std::vector<std::size_t> entriesOfValues(std::size_t count) const;
    Bounds seenAtAll() const;
    bool operator==(const InputArray&) const = default;
};

Value toValue(const InputArray& input);
InputArray inputArrayFrom(const Value& stored);

} // namespace cairn
