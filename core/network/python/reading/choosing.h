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

/// An error that an answer from the user may settle. Its message ends in advice on how to write that answer.
class SourceQuestion : public NotationError {
public:
    SourceQuestion(const NotationError& error, std::string_view advice)
        : NotationError(error.span(), error.what(), advice), withoutAdvice(error.what()) {}

    std::string withoutAdvice;
    /// The source has several networks.
    bool asksWhich = false;
    /// The value that `target` cannot be built without. It is empty where no value would help.
    std::string needed;
    std::string target;
};

/// For a file in which these are equally likely.
SourceQuestion choiceError(const Source& source, std::string_view what, const std::vector<std::string>& names);
SourceQuestion askingError(const Source& source, const NetworkCall& call, const PythonError& error);

} // namespace cairn::python
