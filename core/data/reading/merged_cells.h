#pragma once

#include "core/data/reading/xml_archive.h"

#include <QStringView>

#include <vector>

namespace cairn::reading {

/// The column of a reference such as AB12, from 0.
std::size_t columnOf(QStringView reference);

/// A sheet's merged ranges. A workbook stores the value of each in its first cell alone.
class MergedCells {
public:
    MergedCells() = default;
    MergedCells(const XmlArchive& archive, const std::string& sheetPart);

    /// Gives each cell of a range the range's value. Takes the rows in order. A row with nothing else in it is left
    /// alone, since that is a title or a footer.
    void fill(std::vector<std::string>& cells, std::int64_t row);
    std::int64_t filled() const { return m_filled; }

private:
    struct Range {
        std::int64_t top = 0;
        std::int64_t bottom = 0;
        std::size_t left = 0;
        std::size_t right = 0;
        std::string value;
    };

    /// Those that the rows have not reached, with the next one last.
    std::vector<Range> m_ahead;
    std::vector<Range> m_open;
    std::int64_t m_filled = 0;
};

} // namespace cairn::reading
