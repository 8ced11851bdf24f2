#pragma once

#include "core/base/bounds.h"
#include "core/data/images/image_set.h"
#include "core/data/reading/table_options.h"
#include "core/data/splitting/split_rule.h"

namespace cairn {

enum class Task { Regression, Classification };

/// The [data] section of an experiment.
struct DataSpec {
    /// Each of these three is an absolute path or "builtin:NAME". The last two may be empty.
    std::string source;
    std::string validation;
    std::string test;

    std::string target;
    /// The shares of fit, validation and test rows.
    std::array<double, 3> split{0.6, 0.2, 0.2};
    SplitRule splitBy;
    /// Empty for the experiment's seed. dataToLoad() fills it in.
    std::optional<std::int64_t> splitSeed;
    /// Whether identical rows stay in one part. When empty, they do if they are copies and `splitBy` is not random.
    std::optional<bool> copiesTogether;
    /// Fits on only this many of the fit rows.
    std::optional<std::int64_t> fitRows;
    /// Inferred when empty.
    std::optional<Task> task;
    std::vector<std::string> ignore;
    /// The inputs in order: a column, or one level of a category as "city_Paris". Empty for all, as the table has them.
    std::vector<std::string> columns;
    /// Categories that are one input, which is the position of their level in this list.
    std::map<std::string, std::vector<std::string>> codes;
    /// The order of the network's outputs. Empty for sorted.
    std::vector<std::string> classes;
    /// When empty, a new run standardises, and nothing is said about a checkpoint from elsewhere.
    std::optional<bool> standardise;
    /// Scale a target into `reach`, and not to a mean of 0 whatever the network.
    bool targetWithinReach = true;
    /// What the network's last layer can put out. It is no setting: dataToLoad() fills it in.
    Bounds reach;
    TableOptions table;

    ImageOptions image;
    /// One for each channel or input, or one for all. They take the place of `standardise`, and so do the next two.
    std::vector<double> mean;
    std::vector<double> deviation;
    std::optional<double> targetMean;
    std::optional<double> targetDeviation;

    bool operator==(const DataSpec&) const = default;
};

inline bool isBuiltin(std::string_view source) {
    return source.starts_with("builtin:");
}

} // namespace cairn
