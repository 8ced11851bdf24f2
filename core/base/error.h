#pragma once

#include "core/base/text.h"

#include <stdexcept>

namespace cairn {

/// A failure that the user can act on. The message is whole sentences that name the place, the cause and the fix.
class Error : public std::runtime_error {
public:
    template <typename... Parts>
    explicit Error(std::string_view first, const Parts&... rest) : std::runtime_error(concat(first, rest...)) {}
};

/// Unwinds work that the user has cancelled. It is not a failure.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "Cancelled."; }
};

} // namespace cairn
