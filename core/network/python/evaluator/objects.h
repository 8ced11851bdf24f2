#pragma once

#include "core/network/python/syntax/node.h"

#include <unordered_map>

namespace cairn::python {

struct Unknown;

/// What the evaluator owns, and frees all at once.
struct HeapObject {
    enum class Kind {
        Text,
        List,
        Mapping,
        Function,
        Native,
        Method,
        Class,
        Instance,
        Namespace,
        Unknown,
        Import,
        Super
    };

    HeapObject() = default;
    HeapObject(const HeapObject&) = delete;
    HeapObject& operator=(const HeapObject&) = delete;
    virtual ~HeapObject() = default;

    Kind kind = Kind::Text;
    /// What it counts as, once a statement that may have changed it has been passed over.
    Unknown* spoiled = nullptr;
};

/// Any value of the evaluated program. The default is None.
class Any {
public:
    Any() = default;
    template <std::same_as<bool> Flag>
    Any(Flag flag) : m_data(flag) {}
    Any(std::int64_t whole) : m_data(whole) {}
    Any(double real) : m_data(real) {}
    Any(HeapObject* object) : m_data(object) {}

    bool isNone() const { return m_data.index() == 0; }
    bool isFlag() const { return std::holds_alternative<bool>(m_data); }
    /// As in Python, a flag is whole, and a whole number is a number.
    bool isWhole() const { return isFlag() || std::holds_alternative<std::int64_t>(m_data); }
    bool isNumber() const { return isWhole() || std::holds_alternative<double>(m_data); }
    std::int64_t whole() const {
        return isFlag() ? std::int64_t{std::get<bool>(m_data)} : std::get<std::int64_t>(m_data);
    }
    double real() const { return isWhole() ? static_cast<double>(whole()) : std::get<double>(m_data); }

    HeapObject* object() const { return m_data.index() == 4 ? std::get<HeapObject*>(m_data) : nullptr; }
    /// Null unless it is one.
    template <typename Object>
    Object* as() const {
        return object() && object()->kind == Object::ownKind ? static_cast<Object*>(object()) : nullptr;
    }
    /// Python's `is`.
    bool operator==(const Any&) const = default;

private:
    std::variant<std::monostate, bool, std::int64_t, double, HeapObject*> m_data;
};

struct Text : HeapObject {
    static constexpr Kind ownKind = Kind::Text;
    std::string text;
};

struct List : HeapObject {
    static constexpr Kind ownKind = Kind::List;
    /// A generator is worked out at once, and then is an Iterator. A Slice has start, stop and step.
    enum class Form { List, Tuple, Set, Range, Iterator, Slice, Ellipsis };

    Form form = Form::List;
    std::vector<Any> items;
    /// How many an iterator has given.
    std::size_t given = 0;
};

/// A dict, and also the names of a scope, a class or an instance. It keeps the order of insertion.
struct Mapping : HeapObject {
    static constexpr Kind ownKind = Kind::Mapping;
    struct Item {
        /// The key itself if that is text, and `key` is then None.
        std::string name;
        Any value;
        Any key;
    };

    Mapping() { kind = ownKind; }

    /// Null if it has none.
    Any* find(std::string_view name);
    void set(std::string_view name, Any value, Any key = {});
    bool erase(std::string_view name);
    const std::vector<Item>& items() const { return m_items; }

private:
    struct Hash : std::hash<std::string_view> {
        using is_transparent = void; // NOLINT(readability-identifier-naming)
    };

    std::vector<Item> m_items;
    /// Only for long ones.
    std::unordered_map<std::string, std::size_t, Hash, std::equal_to<>> m_places;
};

struct CallArguments {
    std::vector<Any> positional;
    std::vector<std::pair<std::string, Any>> keywords;
};

struct Class;
struct Function;
struct Namespace;

struct Scope {
    Mapping* names;
    Namespace* module;
    /// That of the function around it. It is null at the top of a file.
    std::shared_ptr<Scope> outer;
    const Function* function = nullptr;
    /// That of the function which has called this one, while it runs.
    const Scope* caller = nullptr;
    /// Set in the body of a class.
    Class* defining = nullptr;
    /// A script goes on after a statement that cannot be followed. A network does not.
    bool isScript = false;
    /// The Global and Nonlocal statements that it has met.
    std::vector<const Node*> declarations;
    /// What its function has returned or yielded.
    Any result;
    std::unique_ptr<Mapping> ownNames;
};

struct Function : HeapObject {
    static constexpr Kind ownKind = Kind::Function;
    const Node* node = nullptr;
    std::shared_ptr<Scope> outer;
    /// For each parameter.
    std::vector<std::optional<Any>> defaults;
    /// The class whose body defines it.
    Class* owner = nullptr;
    Mapping attributes;
    /// Worked out at its first call.
    mutable std::optional<bool> yields;
};

struct Native : HeapObject {
    static constexpr Kind ownKind = Kind::Native;
    std::string name;
    std::function<Any(CallArguments&)> call;
    /// Otherwise an unknown argument makes its result unknown.
    bool takesUnknown = false;
};

struct Method : HeapObject {
    static constexpr Kind ownKind = Kind::Method;
    Any self;
    Any function;
};

struct Class : HeapObject {
    static constexpr Kind ownKind = Kind::Class;
    std::string name;
    /// Itself first.
    std::vector<Class*> lookupOrder;
    Mapping attributes;
    Namespace* module = nullptr;
    /// For a built-in type such as int, what makes its values.
    Native* make = nullptr;
};

struct TracedTensor;

struct Instance : HeapObject {
    static constexpr Kind ownKind = Kind::Instance;
    Class* type = nullptr;
    Mapping attributes;
    /// How and where it was made.
    CallArguments arguments;
    int line = 0;
    /// Set for a tensor. The Tracer owns it.
    TracedTensor* tensor = nullptr;
};

/// A file that has been imported.
struct Namespace : HeapObject {
    static constexpr Kind ownKind = Kind::Namespace;
    /// "torch/nn/__init__.py", or a folder with a slash at its end.
    std::string path;
    /// Of the library that Cairn knows by heart.
    bool isKnown = false;
    Mapping names;
};

/// What could not be worked out. It matters only if the network needs it.
struct Unknown : HeapObject {
    static constexpr Kind ownKind = Kind::Unknown;
    /// What a user could give in its place: "hidden", "config.heads". It is empty where no value would help.
    std::string name;
    /// An Argument is asked for whole, and not item by item. A Result is what a network of the script would have been,
    /// had there been a value for `name`.
    enum class Role { Part, Argument, Result };
    Role role = Role::Part;
    /// A sentence on why it is unknown, and the line that this is about.
    std::string reason;
    int line = 0;
};

/// An imported name, whose file is read when the name is first used.
struct Import : HeapObject {
    static constexpr Kind ownKind = Kind::Import;
    Namespace* importer = nullptr;
    std::string module;
    /// Empty for the module itself.
    std::string member;
    std::optional<Any> found;
};

struct Super : HeapObject {
    static constexpr Kind ownKind = Kind::Super;
    Class* after = nullptr;
    Any self;
};

} // namespace cairn::python
