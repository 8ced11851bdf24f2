#pragma once

#include "core/data/table.h"

namespace cairn {

/// A column that gives the target away, or several whose weighted sum does.
struct Leak {
    std::vector<std::string> columns;

    /// "'tax' gives the target away."
    std::string describe() const;
    bool operator==(const Leak&) const = default;
};

/// `rows` is the length of their table.
std::vector<Leak> findLeaks(const std::vector<const Column*>& columns, const Column& target, std::int64_t rows);

} // namespace cairn
