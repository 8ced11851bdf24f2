#pragma once

#include "core/data/preprocessing.h"

namespace cairn {

/// What a script saved beside its weights, going by the names that people use. Any of it may be about something else.
struct FileHints {
    template <typename Item>
    struct Found {
        /// Where the file has it.
        std::string path;
        std::vector<Item> items;
    };

    /// In the order of the outputs.
    std::vector<Found<std::string>> classes;
    std::vector<Found<std::string>> columns;
    /// For the inputs or the target, from a mean and a deviation, a least and a most, or a scikit-learn scaler.
    std::vector<Found<Scaling>> scalings;
    /// The name of a scikit-learn transformer that Cairn cannot apply.
    std::string unusable;
    /// On the script's own validation rows. The accuracy is a fraction.
    std::optional<double> loss;
    std::optional<double> accuracy;
};

FileHints hintsIn(const Value& file);

} // namespace cairn
