#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cairn {

/// The setting `data.split_by`.
struct SplitRule {
    enum class Kind { Auto, Random, Class, Time, Group };

    Kind kind = Kind::Auto;
    /// Of the last two kinds.
    std::string column;

    /// "class", "time:date"
    std::string text() const;
    static std::optional<SplitRule> parse(std::string_view text);
    bool operator==(const SplitRule&) const = default;
};

} // namespace cairn
