#pragma once

#include "core/base/progress.h"
#include "core/data/data_spec.h"

#include <memory>

namespace cairn {

/// One table or one set of images, as read. Copies share it.
struct Part {
    /// For messages: the file's name.
    std::string name;
    /// Exactly one of these two is set.
    std::shared_ptr<const Table> table;
    std::shared_ptr<const ImageSet> images;

    std::int64_t rows() const { return table ? table->rows : images->count; }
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

/// Throws an Error that suggests a name if the table has no such column. `setting` is what asked for it.
const Column& requireColumn(const Part& part, std::string_view name, std::string_view setting);

} // namespace cairn
