#pragma once

#include "core/base/array.h"

#include <concepts>
#include <variant>

namespace cairn {

struct Sequence;
struct Dict;
struct Object;

/// Python data as a checkpoint holds it: an immutable tree, cheap to copy. The default is None.
class Value {
public:
    Value() = default;
    Value(bool flag) : m_data(flag) {}
    template <std::integral Integer>
    Value(Integer number) : m_data(static_cast<std::int64_t>(number)) {}
    Value(double number) : m_data(number) {}
    Value(std::string text);
    Value(const char* text) : Value(std::string(text)) {}
    /// Python's `bytes`.
    Value(Bytes bytes);
    Value(Array array);
    Value(Sequence sequence);
    Value(Dict dict);
    Value(Object object);

    static Value list(std::vector<Value> items);
    static Value tuple(std::vector<Value> items);
    static Value dict(std::vector<std::pair<Value, Value>> items);
    /// An OrderedDict of tensors.
    static Value stateDict(const StateDict& state);

    bool isNone() const;
    /// Null unless this holds a T: bool, std::int64_t, double, std::string, Bytes, Array, Sequence, Dict or Object.
    template <typename T>
    const T* getIf() const {
        if constexpr (std::is_arithmetic_v<T>) {
            return std::get_if<T>(&m_data);
        } else {
            const auto* shared = std::get_if<Shared<T>>(&m_data);
            return shared ? shared->get() : nullptr;
        }
    }

    // Each of these throws an Error that says what was expected and what was found.
    bool flag() const;
    /// Also takes a whole float, and a tensor or NumPy value of one element.
    std::int64_t integer() const;
    /// Also takes an integer, and a tensor or NumPy value of one element.
    double number() const;
    const std::string& text() const;
    const Array& array() const;
    const std::vector<Value>& items() const;
    const std::vector<std::pair<Value, Value>>& entries() const;
    const Value& at(std::string_view key) const;
    /// A dict whose values are all tensors.
    StateDict toStateDict() const;

    /// Whether number() would succeed.
    bool isNumber() const;
    /// Null unless this is a dict with that text key.
    const Value* find(std::string_view key) const;

    /// Null, or what Python would make in this value's place where that is more than the value says: an nn.Parameter
    /// for a tensor, a torch.Size for a tuple. Only converting a file looks at it.
    const Object* origin() const { return m_origin.get(); }
    Value madeBy(Object origin) const;

    /// Deep equality, with floats and tensors compared bit for bit.
    bool operator==(const Value& other) const;

private:
    template <typename T>
    using Shared = std::shared_ptr<const T>;

    std::variant<std::monostate, bool, std::int64_t, double, Shared<std::string>, Shared<Bytes>, Shared<Array>,
                 Shared<Sequence>, Shared<Dict>, Shared<Object>>
        m_data;
    Shared<Object> m_origin;
};

struct Sequence {
    enum class Kind { List, Tuple, Set };
    Kind kind = Kind::List;
    std::vector<Value> items;

    bool operator==(const Sequence&) const = default;
};

struct Dict {
    enum class Kind { Plain, Ordered, Counter };
    Kind kind = Kind::Plain;
    std::vector<std::pair<Value, Value>> entries;
    /// Attributes set on the dict itself, such as a state dict's `_metadata`: a dict, or None.
    Value attributes;

    bool operator==(const Dict&) const = default;
};

/// Something that Python would import or call to rebuild. Cairn keeps it as inert data.
struct Object {
    /// "module.Class"
    std::string type;
    /// The tuple that it would be called with; None for a bare reference to a class or function.
    Value arguments;
    Value state;
    /// What an object that acts as a container was filled with: a dict, a list, or None.
    Value contents;

    bool operator==(const Object&) const = default;
};

/// Python's name for the type: "int", "OrderedDict", "Tensor", "__main__.Net".
std::string typeName(const Value& value);
/// One short line as Python would print it: 0.001, 'adam', (0.9, 0.999). Long values are cut.
std::string summary(const Value& value);
/// A dict's key as part of a path: text as it is, anything else as its summary.
std::string keyText(const Value& key);

} // namespace cairn
