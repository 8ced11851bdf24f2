#pragma once

#include "core/data/source.h"

#include <limits>

namespace cairn {

struct LabelCount {
    std::string label;
    std::int64_t count = 0;
};

struct ColumnProfile {
    std::string name;
    ColumnKind kind = ColumnKind::Empty;
    std::int64_t missing = 0;
    /// Of numbers and dates.
    double mean = std::numeric_limits<double>::quiet_NaN();
    double least = mean;
    double most = mean;
    /// Equal bins from least to most or, for a category, the count of each label, commonest first.
    std::vector<LabelCount> bars;
    /// What a user should know before training on it; usually empty.
    std::string warning;
};

/// A summary of all the rows of a part.
struct DataProfile {
    std::int64_t rows = 0;
    /// Or one for each array, whose kind is Empty unless it has one value for each row.
    std::vector<ColumnProfile> columns;
    /// Of images, or of a target that is a category.
    std::vector<LabelCount> classes;
};

/// With a `target`, columns that give it away are flagged.
DataProfile profileData(const Part& part, const std::string& target = {}, const Progress& progress = {});

/// The column that a table is most likely meant to predict: one that is named so, or else the last usable one.
std::string likelyTarget(const Table& table);

} // namespace cairn
