#pragma once

#include "core/data/source.h"

namespace cairn {

/// A column that is to be an input.
struct ChosenInput {
    const Column* column = nullptr;
    /// The levels that have an input or a code, in order. Empty for all that the fit rows show.
    std::vector<std::string> levels;
    bool coded = false;
};

/// The columns that data.columns names, or else all that can be used. Those that cannot go into `notes`.
std::vector<ChosenInput> chooseInputs(const Part& table, const DataSpec& spec, std::vector<std::string>& notes);

/// How data.columns, like pandas' get_dummies, names one level of a category.
std::string levelName(const Column& column, std::string_view level);

} // namespace cairn
