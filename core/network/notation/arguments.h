#pragma once

#include "core/network/notation/notation.h"
#include "core/network/tensor_type.h"

#include <array>
#include <limits>

namespace cairn {

/// A call's arguments, bound to a signature as Python binds them. Each getter checks type and range, and fails
/// with a NotationError that quotes the call.
class Arguments {
public:
    /// The signature is written as in Python: "in_features, out_features, bias=True".
    /// `place` says in messages where the call stands: "Layer 2".
    Arguments(const Call& call, std::string_view signature, std::string place = {});

    const std::string& name() const { return m_name; }
    bool has(std::string_view name) const;
    /// Whether the argument is `?`.
    bool isOpen(std::string_view name) const;
    const Value& value(std::string_view name) const;
    void set(std::string_view name, Value value);
    /// Puts an optional argument back to its default.
    void reset(std::string_view name);

    bool flag(std::string_view name) const;
    std::int64_t integer(std::string_view name, std::int64_t least = 1) const;
    double number(std::string_view name, double least = 0, double most = std::numeric_limits<double>::max()) const;
    std::string choice(std::string_view name, const std::vector<std::string>& allowed) const;
    /// A list of whole numbers; a single number counts as a list of one.
    std::vector<std::int64_t> integers(std::string_view name, std::int64_t least = 1) const;
    /// A list of numbers above 0; a single number counts as a list of one, and None as an empty list.
    std::vector<double> positiveNumbers(std::string_view name) const;
    /// Height and width, from one number or two.
    std::array<std::int64_t, 2> pair(std::string_view name, std::int64_t least = 1) const;
    /// A size that must equal what arrives from the layer before, and that `?` takes from there.
    std::int64_t chainedSize(std::string_view name, std::int64_t arriving);
    /// Refuses any value but the default, for the arguments of PyTorch that Cairn does not implement.
    void requireDefault(std::string_view name) const;

    /// Every argument, in the signature's order.
    std::vector<std::pair<Value, Value>> entries() const;
    /// The shortest call that means the same, less any arguments that are to be left out.
    Call canonical(std::span<const std::string_view> leftOut = {}) const;

    template <typename... Parts>
    [[noreturn]] void fail(const Parts&... parts) const {
        throw NotationError(m_span, m_place, ": ", parts...);
    }

private:
    struct Bound {
        std::string name;
        std::optional<Value> fallback;
        std::optional<Value> value;
        bool given = false;

        bool isDefault() const;
    };

    std::size_t indexOf(std::string_view name) const;
    std::int64_t checkedInteger(std::string_view name, const Value& value, std::int64_t least) const;

    std::string m_name;
    std::string m_place;
    TextSpan m_span;
    std::vector<Bound> m_bound;
};

std::vector<std::string> argumentNames(std::string_view signature);

/// Throws the error for a call that has none of these names, and suggests one. `what` is "layer", "optimizer"...
[[noreturn]] void refuseName(const Call& call, std::string_view what, const std::vector<std::string>& names);

/// The element of `kinds` with the call's name.
template <typename Kinds>
const auto& kindCalled(const Kinds& kinds, const Call& call, std::string_view what) {
    std::vector<std::string> names;
    for (const auto& kind : kinds) {
        if (kind.name == call.name)
            return kind;
        names.emplace_back(kind.name);
    }
    refuseName(call, what, names);
}

} // namespace cairn
