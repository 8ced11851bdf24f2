#pragma once

#include "core/base/error.h"
#include "core/base/value.h"

#include <functional>
#include <optional>

namespace cairn {

/// A stretch of notation, in bytes.
struct TextSpan {
    std::size_t offset = 0;
    std::size_t length = 0;
};

/// An Error that an editor can underline.
class NotationError : public Error {
public:
    template <typename... Parts>
    explicit NotationError(TextSpan span, const Parts&... parts) : Error(parts...), m_span(span) {}
    TextSpan span() const { return m_span; }

private:
    TextSpan m_span;
};

struct Argument {
    /// Empty for a positional argument.
    std::string keyword;
    /// Empty for `?`.
    std::optional<Value> value;
};

/// One constructor as written, such as `fc1: Linear(?, 256)` or `Adam(lr=1e-3)`.
struct Call {
    /// The word before `=`, where the call is itself a keyword argument.
    std::string keyword;
    /// The name before `:`.
    std::string label;
    std::string name;
    std::vector<Argument> arguments;
    std::vector<Call> children;
    /// The label was in brackets, as `print(model)` writes it.
    bool printed = false;
    /// Written after it by formatCalls().
    std::string comment;
    TextSpan span;
};

/// Reads constructors separated by commas or new lines. Nothing in the text is ever evaluated.
std::vector<Call> parseCalls(std::string_view text);
/// Reads exactly one constructor; `what` names it in messages ("optimizer").
Call parseCall(std::string_view text, std::string_view what);

std::string formatLiteral(const Value& value);
std::string formatCall(const Call& call);
/// One layer a line, with the layers of a container indented.
std::string formatCalls(const std::vector<Call>& calls);

/// Visits each call before its children, which is the order of Network::modules().
void forEachCall(std::vector<Call>& calls, const std::function<void(Call&)>& visit);

} // namespace cairn
