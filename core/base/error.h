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

/// An Error that an option of the command line would settle. The window has other ways out, and leaves the advice out.
class OptionError : public Error {
public:
    OptionError(std::string_view message, std::string advice) : Error(message), m_advice(std::move(advice)) {}

    const std::string& advice() const { return m_advice; }

private:
    std::string m_advice;
};

/// Unwinds work that the user has cancelled. It is not a failure.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "Cancelled."; }
};

} // namespace cairn
