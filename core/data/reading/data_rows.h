#pragma once

#include "core/data/reading/layout.h"

namespace cairn::reading {

/// The file's number for each row of data, for messages. Only the jumps are stored.
class RowNumbers {
public:
    void append(std::int64_t number);
    std::int64_t size() const { return m_size; }
    std::int64_t operator[](std::int64_t row) const;

private:
    /// From each of these rows on, the distance to the file's numbering.
    std::vector<std::pair<std::int64_t, std::int64_t>> m_offsets;
    std::int64_t m_size = 0;
};

/// Visits the rows of data, each with exactly one cell for each column, and passes over empty rows, repeated headers,
/// comments, footers and totals. Below a header with the names in another order, cells go by name. Throws an Error at a
/// row whose cells cannot be matched to the columns.
RowNumbers scanDataRows(const RowSource& source, const Layout& layout, const TableOptions& options,
                        const RowVisitor& visit, Notes& notes);

} // namespace cairn::reading
