#pragma once

#include "core/network/python/evaluator/module_paths.h"
#include "core/network/python/evaluator/objects.h"
#include "core/network/python/evaluator/python_error.h"

#include <map>

namespace cairn::python {

/// Parsed files by their paths.
using SourceTrees = std::map<std::string, Node, std::less<>>;
/// For these trees, which must outlive it.
PathExists existsAmong(const SourceTrees& files);

/// Works through Python source with values of its own. It has no files, network or processes, and stops at its limits.
/// Its functions throw a PythonError.
class Evaluator {
public:
    /// `main` is the path of the script among the files, which must outlive it.
    Evaluator(const SourceTrees& files, std::string main);

    /// Values that take the place of unknowns and globals with these names, and the names that have been used.
    Mapping given;
    std::vector<std::string> usedGiven;
    /// Told of each call that a script makes, and of its result, which is unknown if a class could not be
    /// built for want of a value. A function that has passed over a statement is not reported.
    std::function<void(Any callee, const CallArguments&, Any result)> onScriptCall;
    /// Told before a number in some names is replaced by another.
    std::function<void(Mapping&, std::string_view name)> onNumberChanged;

    // heap.cpp
    template <typename Object>
    Object* make() {
        spend(2 + sizeof(Object) / bytesPerStep);
        auto object = std::make_unique<Object>();
        object->kind = Object::ownKind;
        return static_cast<Object*>(m_heap.emplace_back(std::move(object)).get());
    }
    Any text(std::string text);
    List* list(std::vector<Any> items, List::Form form = List::Form::List);
    List* tuple(std::vector<Any> items) { return list(std::move(items), List::Form::Tuple); }
    Unknown* unknown(std::string name, std::string reason);
    Native* native(std::string name, std::function<Any(CallArguments&)> call, bool takesUnknown = false);
    Any fromValue(const Value& value);
    /// Counts work and memory against the limit.
    void spend(std::size_t steps = 1) {
        m_steps += steps;
        if (m_steps > m_stepLimit)
            refuseSteps();
    }
    std::size_t steps() const { return m_steps; }
    /// Gives what follows the whole limit on steps.
    void renewSteps();

    template <typename... Parts>
    [[noreturn]] void refuse(const Parts&... parts) const {
        PythonError error(m_line, concat(parts...));
        error.steps = m_steps;
        throw error;
    }
    template <typename... Parts>
    [[noreturn]] void raise(const std::string& type, const Parts&... parts) const {
        PythonError error(m_line, concat("Python would stop here with ", type, ": ", parts...));
        error.raised = type;
        error.steps = m_steps;
        throw error;
    }
    /// The value itself. It throws if that is unknown.
    Any needed(Any value) const;
    // These throw unless the value is of their type.
    std::int64_t wholeOf(Any value);
    double realOf(Any value);
    const std::string& textOf(Any value);
    /// The last line of the user's that it has come to.
    int line() const { return m_line; }
    void setLine(int line) { m_line = line; }
    /// Whether the user's code that is running is a script's, and not a network's.
    bool isInScript() const { return m_isInScript; }

    // imports.cpp
    Namespace* runMain();
    /// Of the known library: "torch.nn".
    Namespace* knownModule(const std::string& name);
    /// The known library's way to what only C++ can do.
    Namespace* primitives() const { return m_primitives; }

    // expressions.cpp
    Any evaluate(const Node& node, const std::shared_ptr<Scope>& scope);
    CallArguments argumentsOf(std::span<const Node> nodes, const std::shared_ptr<Scope>& scope);
    std::shared_ptr<Scope> topScope(Namespace* module, bool isScript);

    // calls.cpp
    /// Those of the constructors of an instance that are running, as they stand now.
    Mapping* constructorArguments(Any instance);
    Any call(Any callee, CallArguments arguments = {});
    Any callMethod(Any owner, std::string_view name, std::vector<Any> arguments = {});

    // attributes.cpp
    std::optional<Any> findAttribute(Any owner, std::string_view name);
    Any attribute(Any owner, std::string_view name);
    /// With `isPlain`, it passes over any `__setattr__`.
    void setAttribute(Any owner, std::string_view name, Any value, bool isPlain = false);
    Class* typeOf(Any value);
    bool isInstance(Any value, Class* type);
    /// A method such as `__add__`, bound. Only instances have any.
    std::optional<Any> specialMethod(Any owner, std::string_view name);

    // operators.cpp
    bool isTrue(Any value);
    Any unary(std::string_view mark, Any operand);
    Any binary(std::string_view mark, Any left, Any right, bool isInPlace = false);
    Any compare(std::string_view mark, Any left, Any right);

    // containers.cpp
    std::vector<Any> itemsOf(Any iterable);
    std::int64_t lengthOf(Any value);
    Any item(Any owner, Any index);
    /// Without a value, it deletes the item.
    void setItem(Any owner, Any index, std::optional<Any> value);
    bool contains(Any owner, Any member);
    Any keyOf(const Mapping::Item& item);

    // formatting.cpp
    /// As `str()`, or as `repr()`. It is empty if some part is unknown, or prints in a way that Cairn does not know.
    std::optional<std::string> show(Any value, bool isRepr = false);
    /// `format` is as in an f-string, from its ! or : on.
    std::optional<std::string> formatted(Any value, std::string_view format);
    Any textOrUnknown(std::optional<std::string> shown);
    Any percentFormat(const std::string& pattern, Any values);

    /// Counts the depth of the C++ stack while it lives.
    class Deeper {
    public:
        explicit Deeper(Evaluator& evaluator);
        Deeper(const Deeper&) = delete;
        Deeper& operator=(const Deeper&) = delete;
        ~Deeper() { --m_depth; }

    private:
        int& m_depth;
    };

private:
    using ScopePointer = std::shared_ptr<Scope>;
    enum class Flow { Next, Break, Continue, Return };
    static constexpr std::size_t bytesPerStep = 32;

    [[noreturn]] void refuseSteps() const;
    void defineBuiltins();
    Class* builtinType(std::string_view name);

    // imports.cpp
    Namespace* load(const std::string& path, bool isKnown);
    Any importModule(Namespace* importer, const std::string& name);
    std::optional<Any> memberOf(Namespace* module, std::string_view name);
    Any resolved(Any value);
    void runImport(const Node& node, const ScopePointer& scope);

    // scopes.cpp
    Any lookUp(const std::string& name, const Scope& scope);
    Mapping& homeOf(const std::string& name, Scope& scope);
    void bind(const std::string& name, Any value, Scope& scope);
    void assign(const Node& target, Any value, const ScopePointer& scope);
    void setName(Mapping& names, std::string_view name, Any value);
    /// An unknown like `origin` under another name, or what has been given for that.
    Any renamed(const Unknown& origin, const std::string& name);

    // statements.cpp
    Flow execute(const Node& node, const ScopePointer& scope);
    Flow executeBlock(const Node& block, const ScopePointer& scope);
    Flow executeIf(const Node& node, const ScopePointer& scope);
    Flow executeLoop(const Node& node, const ScopePointer& scope);
    Flow executeTry(const Node& node, const ScopePointer& scope);
    Flow executeWith(const Node& node, const ScopePointer& scope);
    void executeAugment(const Node& node, const ScopePointer& scope);
    void executeDelete(const Node& target, const ScopePointer& scope);
    [[noreturn]] void executeRaise(const Node& node, const ScopePointer& scope);

    // scripts.cpp
    Flow executeInScript(const Node& node, const ScopePointer& scope);
    void spoil(const Node& statement, const PythonError& cause, const ScopePointer& scope);
    void spoilChanges(const std::vector<const Node*>& changes, const Node& statement, Unknown* missing,
                      const ScopePointer& scope);

    // definitions.cpp
    Any defineFunction(const Node& node, const ScopePointer& scope);
    Any defineClass(const Node& node, const ScopePointer& scope);
    Any decorated(Any value, const Node& definition, const ScopePointer& scope);

    // expressions.cpp
    Any evaluateNode(const Node& node, const ScopePointer& scope);
    Any evaluateCall(const Node& node, const ScopePointer& scope);
    Any evaluateComparison(const Node& node, const ScopePointer& scope);
    Any evaluateComprehension(const Node& node, const ScopePointer& scope);
    Any evaluateFormatString(const Node& node, const ScopePointer& scope);
    void addEntry(Mapping* dict, const Node& entry, const ScopePointer& scope);

    // calls.cpp
    Any callFunction(const Function& function, CallArguments& arguments, bool isScript);
    void bindParameters(const Function& function, CallArguments& arguments, Mapping& names);
    Any instantiate(Class* type, CallArguments arguments);
    Any callUnknown(const Unknown& callee, const CallArguments& arguments);
    bool holdsTensors(Any value);

    // attributes.cpp
    Any* findInClass(Class* type, std::string_view name, const Class* after = nullptr);
    Any bound(Any member, Any self, Class* type);
    std::optional<Any> attributeOfInstance(Instance* instance, std::string_view name);

    Any unknownOf(Any left, Any right);
    std::string hashOf(Any key);

    const SourceTrees& m_files;
    std::string m_main;
    std::vector<std::unique_ptr<HeapObject>> m_heap;
    std::map<std::pair<bool, std::string>, Namespace*> m_modules;
    /// Of the innermost function that is running.
    const Scope* m_running = nullptr;
    Mapping m_builtins;
    Namespace* m_primitives = nullptr;
    std::size_t m_steps = 0;
    std::size_t m_stepLimit = 0;
    std::size_t m_scriptSteps = 0;
    std::size_t m_passedOver = 0;
    int m_depth = 0;
    int m_line = 0;
    bool m_isInScript = false;
};

/// Gives a variable another value while it lives.
template <typename Type>
class Temporarily {
public:
    Temporarily(Type& variable, std::type_identity_t<Type> value)
        : m_variable(variable), m_before(std::exchange(variable, std::move(value))) {}
    Temporarily(const Temporarily&) = delete;
    Temporarily& operator=(const Temporarily&) = delete;
    ~Temporarily() { m_variable = std::move(m_before); }

private:
    Type& m_variable;
    Type m_before;
};

} // namespace cairn::python
