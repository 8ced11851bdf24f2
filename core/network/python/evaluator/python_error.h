#pragma once

#include "core/base/error.h"

namespace cairn::python {

/// Why the evaluator has stopped. The message does not name the line.
class PythonError : public Error {
public:
    PythonError(int where, std::string_view message) : Error(message), line(where) {}

    /// Of the network's whole text.
    int line;
    /// The class of an exception that Python would raise too, and that the source may catch. It is empty for what Cairn
    /// cannot follow.
    std::string raised;
    /// The unknown that was needed, if a value for it would help.
    std::string needed;
    /// How many the evaluator had taken.
    std::size_t steps = 0;
};

} // namespace cairn::python
