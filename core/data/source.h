#pragma once

#include "core/base/progress.h"
#include "core/data/data_spec.h"

#include <memory>

namespace cairn {

struct ArraySet;

enum class DataKind { Table, Images, Arrays };

/// "a table", "images" or "arrays".
std::string_view describeKind(DataKind kind);

/// One table, or one set of images or arrays, as read. Copies share it.
struct Part {
    /// For messages: the file's name.
    std::string name;
    /// Exactly one of these three is set.
    std::shared_ptr<const Table> table;
    std::shared_ptr<const ImageSet> images;
    std::shared_ptr<const ArraySet> arrays;

    DataKind kind() const { return table ? DataKind::Table : images ? DataKind::Images : DataKind::Arrays; }
    std::int64_t rows() const;
    /// The table, or the arrays that have one value for each row. Null for images.
    const Table* columns() const;
    bool sharesRowsWith(const Part& other) const {
        return table == other.table && images == other.images && arrays == other.arrays;
    }
};

/// All the data that an experiment names, before it is split or scaled.
struct Source {
    Part main;
    std::optional<Part> validation;
    std::optional<Part> test;
    std::vector<std::string> notes;
};

Source readSource(const DataSpec& spec, const Progress& progress = {});
/// Whether readSource() gives the same for both.
bool readAlike(const DataSpec& first, const DataSpec& second);

std::vector<std::string> builtinSources();

/// Throws an Error that suggests a name if columns() has no such column. `setting` is what asked for it.
const Column& requireColumn(const Part& part, std::string_view name, std::string_view setting);

/// What data.target stands for: arrays and built-in tables have a target without it.
std::string targetIn(const Part& part, const DataSpec& spec);

} // namespace cairn
