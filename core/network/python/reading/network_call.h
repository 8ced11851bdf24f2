#pragma once

#include "core/network/python/syntax/names.h"

#include <optional>

namespace cairn::python {

/// What follows the colon in "model.py:Net(hidden=64)". Its arguments are Python's source for them.
struct NetworkCall {
    /// A class, a function or a variable. Empty leaves the choice to Cairn.
    std::string target;
    /// Whether the arguments that are not given are those of the file's own call, as `Net` and `Net(..., hidden=64)`
    /// ask. Otherwise only those without a default are.
    bool followsFile = true;
    std::vector<std::string> positional;
    /// Besides parameters, they may name a global of the file, or an attribute: "vocab_size", "config.heads".
    std::vector<std::pair<std::string, std::string>> keywords;

    /// Throws an Error if the text is not a name or a call.
    static NetworkCall parse(std::string_view text);
    std::string text() const;
    /// Null if it is not given.
    const std::string* find(std::string_view name) const;
    NetworkCall with(const std::string& name, std::string value) const;
    /// The names of the file that it reads.
    Names reads() const;
};

} // namespace cairn::python
