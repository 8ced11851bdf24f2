#pragma once

#include "core/network/notation/notation.h"
#include "core/platform/file.h"

namespace cairn {

// What lets a form choose a source's network and give its arguments, so that nobody need write the heading.

/// Whether it is such as "model.py:Net", and so has yet to be read.
bool namesSourceFile(std::string_view network);
/// The same for the network of an experiment file.
bool experimentNamesSourceFile(const Path& experiment);

struct SourceCall {
    /// Empty for source that has no heading.
    std::string file;
    /// Empty leaves the choice to Cairn.
    std::string target;
    /// "hidden=64, heads=4"
    std::string arguments;
};

/// It reads only the heading.
SourceCall sourceCallOf(const std::string& source);
/// `call` is such as "Net(hidden=64)". The notes go, since they were about the old one.
std::string withCall(const std::string& source, std::string_view call);
/// Arguments that are not given stay those of the file's own call.
std::string withArguments(const std::string& source, const std::string& target, std::string_view arguments);

/// The names of what may be a network there. It reads the source, and is empty if that fails.
std::vector<std::string> networksIn(const std::string& source);

/// Why a network could not be built, and what an answer from the user would settle.
struct NetworkFault {
    /// Empty for no fault.
    std::string message;
    std::optional<TextSpan> span;
    /// The source has several networks.
    bool asksWhich = false;
    /// The value that `target` cannot be built without.
    std::string needed;
    std::string target;

    bool isQuestion() const { return asksWhich || !needed.empty(); }
};

/// The message loses its advice on how to write the answer.
NetworkFault faultOf(const Error& error);
/// With the value that the fault asks for. Throws an Error if that is no Python expression.
std::string withAnswer(const std::string& source, const NetworkFault& fault, const std::string& value);

} // namespace cairn
