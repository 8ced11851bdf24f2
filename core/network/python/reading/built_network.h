#pragma once

#include "core/network/python/reading/script.h"

namespace cairn::python {

/// An argument of a network, or another value that a NetworkCall can set.
struct NetworkArgument {
    enum class Origin { Given, OwnCall, Default, Unknown };

    std::string name;
    Origin origin;
    /// A flag, a number or a list of whole numbers. It is None for anything else.
    Value value;
};

/// A source's network, made with certain arguments, and ready to trace. Its functions throw a PythonError.
class BuiltNetwork {
public:
    /// The source must outlive it, and the call must have a target.
    BuiltNetwork(const Source& source, const NetworkCall& call);

    Script& script() { return *m_script; }
    Instance* instance() const { return m_instance; }
    const Module& root() const { return m_root; }
    /// In the order of the state dict.
    std::vector<Entry> entries() const;
    Program firstValues() const;
    const std::vector<NetworkArgument>& arguments() const { return m_arguments; }
    /// A call that needs no call of the file's, if the arguments can be written out.
    NetworkCall spelledOut();
    /// The keywords of the call that are not parameters.
    const std::vector<std::pair<std::string, std::string>>& extras() const { return m_extras; }
    /// Throws if one of those has not been used so far, and so is probably misspelt.
    void requireExtrasUsed();

private:
    void bindArguments(Any target);
    void addOptions(const std::string& name, Any settings, NetworkArgument::Origin origin);
    void addArgumentsOfClass();

    NetworkCall m_call;
    std::vector<std::pair<std::string, std::string>> m_extras;
    std::unique_ptr<Script> m_script;
    CallArguments m_passed;
    std::vector<NetworkArgument> m_arguments;
    Instance* m_instance = nullptr;
    /// Empty for a variable of the script.
    std::optional<std::size_t> m_firstOperation;
    std::vector<ValueId> m_values;
    Module m_root{Arguments({}, "")};
};

/// Of a function, or of a class's `__init__`, or of a method, without `self`. Each has its default if it has one.
std::vector<std::pair<std::string, std::optional<Any>>> parametersOf(Evaluator& python, Any callee);

} // namespace cairn::python
