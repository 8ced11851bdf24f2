#pragma once

#include "core/data/reading/layout.h"

#include <limits>

namespace cairn::reading {

/// Tells a row that lacks its last cells from one that lacks an earlier cell, by what the first full rows hold.
class ShortRows {
public:
    explicit ShortRows(const Layout& layout);

    /// Whether the row's later cells fit the columns better if they are moved to the end of the row.
    bool isShifted(Cells cells) const;

private:
    struct Contents {
        std::int64_t words = 0;
        std::int64_t dates = 0;
        std::int64_t numbers = 0;
        double least = std::numeric_limits<double>::infinity();
        double most = -std::numeric_limits<double>::infinity();

        void add(std::string_view cell);
        bool admits(std::string_view cell) const;
    };

    std::vector<Contents> m_columns;
};

} // namespace cairn::reading
