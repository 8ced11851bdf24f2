#include "core/data/splitting/split_rule.h"

#include <array>

namespace cairn {
namespace {

constexpr std::array<std::string_view, 5> kindNames{"auto", "random", "class", "time:", "group:"};

} // namespace

std::string SplitRule::text() const {
    return std::string(kindNames[static_cast<std::size_t>(kind)]) + column;
}

std::optional<SplitRule> SplitRule::parse(std::string_view text) {
    for (std::size_t kind = 0; kind < kindNames.size(); ++kind) {
        const std::string_view name = kindNames[kind];
        if (text.starts_with(name) && name.ends_with(':') == (text.size() > name.size()))
            return SplitRule{static_cast<Kind>(kind), std::string(text.substr(name.size()))};
    }
    return std::nullopt;
}

} // namespace cairn
