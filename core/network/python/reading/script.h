#pragma once

#include "core/network/python/reading/network_call.h"
#include "core/network/python/reading/source.h"
#include "core/network/python/tracing/torch_runtime.h"

namespace cairn::python {

/// One evaluation of a source: first of its script, and then of whatever is asked of that.
class Script {
public:
    /// A call that the script has made, and that gave a module or was meant to.
    struct OwnCall {
        Any callee;
        CallArguments arguments;
        /// Null if it could not be built.
        Instance* result;
        /// The line that kept it from being built.
        int failedAt;
    };

    /// The source must outlive it. `given` is as a NetworkCall's keywords are, and stands for globals and unknowns.
    explicit Script(const Source& source, std::span<const std::pair<std::string, std::string>> given = {});

    const Source& source() const { return m_source; }
    Evaluator& python() { return m_python; }
    TorchRuntime& torch() { return m_torch; }
    Namespace* main() const { return m_main; }
    const std::vector<OwnCall>& ownCalls() const { return m_ownCalls; }

    /// An expression, as if it stood at the end of the script.
    Any evaluate(std::string_view expression);
    /// An expression that gives the same there. It is empty if Cairn finds none.
    std::optional<std::string> sourceOf(Any value);
    std::optional<std::string> callOf(std::string_view name, const CallArguments& arguments);

private:
    std::optional<std::string> nameOf(Any value);

    const Source& m_source;
    /// Functions keep pointers into these.
    std::deque<std::pair<std::string, Node>> m_expressions;
    Evaluator m_python;
    TorchRuntime m_torch;
    Namespace* m_main = nullptr;
    std::vector<OwnCall> m_ownCalls;
};

} // namespace cairn::python
