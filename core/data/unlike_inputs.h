#pragma once

#include "core/data/preprocessing.h"
#include "core/data/selection.h"

namespace cairn {

/// Of a sample of the images.
ImageTones tonesOf(const Selection& images);

/// The number columns and categories that have no value in any of the rows, though the fit rows nearly always had one.
std::vector<std::string> emptyColumns(const Selection& rows, const Preprocessing& preprocessing);

/// A sentence for each way in which more than `share` of the rows lie far from all that the network was fitted on.
std::vector<std::string> describeUnlike(const Selection& rows, const Preprocessing& preprocessing, double share = 0);

/// "row 7", as a spreadsheet would number it, or an image's name.
std::string nameOfRow(const Part& part, std::int64_t row);

} // namespace cairn
