#pragma once

#include "core/network/python/reading/script.h"

namespace cairn::python {

/// Something in a source that may give a network.
struct Candidate {
    /// As a NetworkCall's text. It has arguments where the script calls one class in several ways.
    std::string name;
    /// The script makes it, and makes nothing else of it.
    bool isUsedByScript = false;
    /// A class that no other module class of the file mentions.
    bool isOutermost = false;
};

/// The file's module classes, the functions that mention one, and the script's variables that hold a network which no
/// single call has made.
std::vector<Candidate> candidatesIn(const Source& source);

/// The one network that a file is about, if nothing else says. Throws an Error that names the choices.
std::string likeliestNetwork(const Source& source);

/// The error for a file in which these are equally likely.
Error choiceError(const Source& source, std::string_view what, const std::vector<std::string>& names);

/// Adds what to write, if the error is about a value that the user can give.
NotationError askingError(const Source& source, const NetworkCall& call, PythonError error);

} // namespace cairn::python
