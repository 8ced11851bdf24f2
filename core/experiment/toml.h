#pragma once

#include "core/base/value.h"

#include <map>
#include <optional>

namespace cairn {

struct TomlDocument {
    Value root;
    /// The line of each key, by dotted path, in which an item of a list is its position: "step.0.title".
    std::map<std::string, std::int64_t> lines;
};

/// `name` says in a message where the text came from.
TomlDocument parseToml(std::string_view text, std::string_view name);
/// Empty if the text is not one TOML value.
std::optional<Value> parseTomlValue(std::string_view text);

std::string formatTomlValue(const Value& value);
/// A dict as a document, in its own order, with a section for each dict directly in it. None is left out.
std::string formatToml(const Value& root);

} // namespace cairn
