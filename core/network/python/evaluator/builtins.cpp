#include "core/base/lists.h"
#include "core/network/python/evaluator/evaluator.h"
#include "core/network/python/evaluator/limits.h"
#include "core/network/python/syntax/literals.h"

#include <cmath>

namespace cairn::python {
namespace {

using Form = List::Form;

/// The arguments of a built-in function.
class Given {
public:
    Given(Evaluator& evaluator, CallArguments& arguments) : m_evaluator(evaluator), m_arguments(arguments) {}

    std::size_t size() const { return m_arguments.positional.size(); }
    Any operator[](std::size_t index) const {
        if (index >= size())
            m_evaluator.raise("TypeError", "an argument is missing.");
        return m_arguments.positional[index];
    }
    const auto& keywords() const { return m_arguments.keywords; }

private:
    Evaluator& m_evaluator;
    CallArguments& m_arguments;
};

struct Builtin {
    std::string_view name;
    Any (*call)(Evaluator&, Given);
    bool takesUnknown = false;
    bool takesKeywords = false;
};

Any numberFrom(Evaluator& python, Any value, std::string_view conversion) {
    if (const std::optional<Any> convert = python.specialMethod(value, conversion))
        return python.call(*convert);
    if (!value.as<Text>())
        return value.isWhole() ? Any(value.whole()) : Any(python.realOf(value));
    const std::string text = lowercased(trimmed(python.textOf(value)));
    const std::string digits = text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
    Any size;
    try {
        size = digits == "inf" || digits == "infinity" ? Any(HUGE_VAL)
               : digits == "nan"                       ? Any(std::nan(""))
                                                       : python.fromValue(numberIn(digits));
    } catch (const Error&) {
        python.raise("ValueError", inQuotes(text), " is not a number.");
    }
    return text.starts_with('-') ? python.unary("-", size) : size;
}

Any makeInt(Evaluator& python, Given given) {
    if (given.size() > 1)
        python.refuse("Cairn does not know int with a base.");
    const Any number = given.size() == 0 ? std::int64_t{0} : numberFrom(python, given[0], "__int__");
    if (number.isWhole() || number.as<Unknown>())
        return number;
    if (!(std::abs(python.realOf(number)) < 9e18))
        python.refuse("This number is past the limit of 64 bits.");
    return static_cast<std::int64_t>(python.realOf(number));
}

Any makeFloat(Evaluator& python, Given given) {
    const Any number = given.size() == 0 ? 0.0 : numberFrom(python, given[0], "__float__");
    return number.as<Unknown>() ? number : Any(python.realOf(number));
}

template <Form Made>
Any makeList(Evaluator& python, Given given) {
    return python.list(given.size() == 0 ? std::vector<Any>() : python.itemsOf(given[0]), Made);
}

Any makeDict(Evaluator& python, Given given) {
    Mapping* const dict = python.make<Mapping>();
    const bool hasKeys = given.size() > 0 && (given[0].as<Mapping>() || python.specialMethod(given[0], "keys"));
    for (const Any entry : given.size() == 0
                               ? std::vector<Any>()
                               : python.itemsOf(hasKeys ? python.callMethod(given[0], "items") : given[0]))
        python.setItem(dict, python.item(entry, std::int64_t{0}), python.item(entry, std::int64_t{1}));
    for (const auto& [name, value] : given.keywords())
        python.setItem(dict, python.text(name), value);
    return dict;
}

Any makeRange(Evaluator& python, Given given) {
    const std::int64_t start = given.size() > 1 ? python.wholeOf(given[0]) : 0;
    const std::int64_t stop = python.wholeOf(given[given.size() > 1 ? 1 : 0]);
    const std::int64_t step = given.size() > 2 ? python.wholeOf(given[2]) : 1;
    if (step == 0)
        python.raise("ValueError", "the step of a range cannot be zero.");
    const double count =
        std::ceil((static_cast<double>(stop) - static_cast<double>(start)) / static_cast<double>(step));
    if (count > longestList ||
        std::max(std::abs(given[0].isWhole() ? given[0].real() : 0), std::abs(static_cast<double>(stop))) > 1e15)
        python.refuse("This range is longer than the limit of ", formatCount(longestList), " items.");
    return python.list(mapped(rowsInOrder(static_cast<std::int64_t>(std::max(count, 0.0))),
                              [&](std::int64_t at) { return Any(start + at * step); }),
                       Form::Range);
}

Any makeSlice(Evaluator& python, Given given) {
    return python.list(
        {given.size() > 1 ? given[0] : Any(), given[given.size() > 1 ? 1 : 0], given.size() > 2 ? given[2] : Any()},
        Form::Slice);
}

Any makeSuper(Evaluator& python, Given given) {
    Super* const above = python.make<Super>();
    above->after = given[0].as<Class>();
    above->self = given[1];
    if (!above->after || !(above->self.as<Class>() || python.isInstance(above->self, above->after)))
        python.raise("TypeError", "super() needs a class that the object belongs to.");
    return above;
}

Any makeType(Evaluator& python, Given given) {
    if (given.size() != 1)
        python.refuse("Cairn cannot follow a class that type() makes.");
    return python.typeOf(given[0]);
}

Any newInstance(Evaluator& python, Given given) {
    if (!given[0].as<Class>())
        python.raise("TypeError", "it needs a class.");
    Instance* const instance = python.make<Instance>();
    instance->type = given[0].as<Class>();
    instance->line = python.line();
    if (const Instance* const original = given.size() > 1 ? given[1].as<Instance>() : nullptr)
        std::tie(instance->arguments, instance->line) = std::tie(original->arguments, original->line);
    return instance;
}

/// An unknown class has no instances among the values that Cairn knows.
bool isAmong(Evaluator& python, Any types, const std::function<bool(Class*)>& test) {
    const Evaluator::Deeper deeper(python);
    if (Instance* const abstract = types.as<Instance>(); abstract && abstract->attributes.find("types"))
        return isAmong(python, *abstract->attributes.find("types"), test);
    if (types.as<List>())
        return std::ranges::any_of(python.itemsOf(types), [&](Any one) { return isAmong(python, one, test); });
    if (!types.as<Class>() && !types.as<Unknown>())
        python.refuse("Cairn cannot tell what is an instance of this.");
    return types.as<Class>() && test(types.as<Class>());
}

Any isInstance(Evaluator& python, Given given) {
    if (given[0].as<Unknown>())
        return given[0];
    // Unless it is a plain value, which an abstract class such as numbers.Real may claim.
    if (given[1].as<Unknown>() && !given[0].as<Instance>())
        return given[1];
    return isAmong(python, given[1], [&](Class* type) { return python.isInstance(given[0], type); });
}

Any next(Evaluator& python, Given given) {
    List* const items = given[0].as<List>();
    if (!items || items->form != Form::Iterator)
        python.refuse("Cairn cannot follow next() on a ", python.typeOf(given[0])->name, '.');
    if (items->given == items->items.size() && given.size() == 1)
        python.raise("StopIteration", "there are no more items.");
    return items->given < items->items.size() ? items->items[items->given++] : given[1];
}

Any getAttribute(Evaluator& python, Given given) {
    const std::string& name = python.textOf(given[1]);
    return given.size() > 2 ? python.findAttribute(given[0], name).value_or(given[2])
                            : python.attribute(given[0], name);
}

Any hasAttribute(Evaluator& python, Given given) {
    const std::optional<Any> found = python.findAttribute(given[0], python.textOf(given[1]));
    return given[0].as<Namespace>() && found && found->as<Unknown>() ? *found : Any(found.has_value());
}

Any append(Evaluator& python, Given given) {
    if (!given[0].as<List>() || given[0].as<List>()->form != Form::List)
        python.raise("TypeError", "it needs a list.");
    given[0].as<List>()->items.push_back(given[1]);
    return {};
}

Any format(Evaluator& python, Given given) {
    std::string whole;
    std::size_t next = 1;
    for (const StringPart& part : splitFormatString(python.textOf(given[0]))) {
        std::optional<std::string> shown = part.text;
        if (part.isField) {
            const auto named = std::ranges::find(given.keywords(), part.source, &std::pair<std::string, Any>::first);
            const bool isPlace = part.source.size() == 1 && isDigit(part.source[0]);
            shown = named != given.keywords().end() ? python.formatted(named->second, part.format)
                    : isPlace || part.source.empty()
                        ? python.formatted(given[isPlace ? part.source[0] - '0' + 1 : next++], part.format)
                        : std::nullopt;
        }
        if (!shown)
            return python.textOrUnknown(shown);
        python.spend(1 + shown->size() / 8);
        whole += *shown;
    }
    return python.text(std::move(whole));
}

Any realFunction(Evaluator& python, Given given) {
    static const std::map<std::string, double (*)(double), std::less<>> functions{
        {"sqrt", std::sqrt},   {"exp", std::exp},         {"log", std::log},    {"log2", std::log2},
        {"log10", std::log10}, {"sin", std::sin},         {"cos", std::cos},    {"tan", std::tan},
        {"tanh", std::tanh},   {"atan", std::atan},       {"erf", std::erf},    {"ceil", std::ceil},
        {"floor", std::floor}, {"round", std::nearbyint}, {"log1p", std::log1p}};
    const auto function = functions.find(python.textOf(given[0]));
    if (function == functions.end())
        python.refuse("Cairn does not know this function.");
    return function->second(python.realOf(given[1]));
}

constexpr std::array types{
    Builtin{"object", [](Evaluator& python, Given) -> Any { return python.make<Mapping>(); }},
    Builtin{"int", makeInt},
    Builtin{"bool", [](Evaluator& python, Given given) -> Any { return given.size() > 0 && python.isTrue(given[0]); }},
    Builtin{"float", makeFloat},
    Builtin{"str", [](Evaluator& python,
                      Given given) { return python.textOrUnknown(given.size() > 0 ? python.show(given[0]) : ""); }},
    Builtin{"list", makeList<Form::List>},
    Builtin{"tuple", makeList<Form::Tuple>},
    Builtin{"set", makeList<Form::Set>},
    Builtin{"generator", makeList<Form::Iterator>},
    Builtin{"dict", makeDict, false, true},
    Builtin{"range", makeRange},
    Builtin{"slice", makeSlice, true},
    Builtin{"type", makeType},
    Builtin{"NoneType", [](Evaluator&, Given) { return Any(); }},
    Builtin{"ellipsis", [](Evaluator&, Given) { return Any(); }},
    Builtin{"ModuleType", [](Evaluator&, Given) { return Any(); }},
    Builtin{"FunctionType", [](Evaluator&, Given) { return Any(); }}};

constexpr std::array functions{
    Builtin{"len", [](Evaluator& python, Given given) -> Any { return python.lengthOf(given[0]); }},
    Builtin{"iter", makeList<Form::Iterator>},
    Builtin{"next", next},
    Builtin{"super", makeSuper},
    Builtin{"repr", [](Evaluator& python, Given given) { return python.textOrUnknown(python.show(given[0], true)); }},
    Builtin{"print", [](Evaluator&, Given) { return Any(); }, true, true},
    Builtin{"isinstance", isInstance, true},
    Builtin{"getattr", getAttribute, true},
    Builtin{"hasattr", hasAttribute},
    Builtin{"setattr",
            [](Evaluator& python, Given given) {
                return python.setAttribute(given[0], python.textOf(given[1]), given[2]), Any();
            },
            true},
    Builtin{"callable", [](Evaluator& python, Given given) -> Any {
                return given[0].as<Class>() || python.typeOf(given[0])->name == "FunctionType" ||
                       python.specialMethod(given[0], "__call__");
            }}};

/// See resources/known/primitives.pyi.
constexpr std::array primitiveFunctions{
    Builtin{"append", append, true},
    Builtin{"format", format, true, true},
    Builtin{"real_function", realFunction},
    Builtin{"new_instance", newInstance},
    Builtin{"lower", [](Evaluator& python, Given given) { return python.text(lowercased(python.textOf(given[0]))); }},
    Builtin{"is_unknown", [](Evaluator&, Given given) -> Any { return given[0].as<Unknown>() != nullptr; }, true},
    Builtin{"needed", [](Evaluator& python, Given given) { return python.needed(given[0]); }, true},
    Builtin{"unknown",
            [](Evaluator& python, Given given) -> Any {
                return python.unknown(given.size() > 1 ? python.textOf(given[1]) : "", python.textOf(given[0]));
            }},
    Builtin{"refuse", [](Evaluator& python, Given given) -> Any { python.refuse(python.textOf(given[0])); }, true},
    Builtin{"caller_arguments",
            [](Evaluator& python, Given given) -> Any { return python.constructorArguments(given[0]); }},
    Builtin{"in_script", [](Evaluator& python, Given) -> Any { return python.isInScript(); }}};

constexpr std::array methodsOfObject{
    Builtin{"__init__", [](Evaluator&, Given) { return Any(); }, true, true},
    Builtin{"__setattr__",
            [](Evaluator& python, Given given) {
                return python.setAttribute(given[0], python.textOf(given[1]), given[2], true), Any();
            },
            true}};

} // namespace

void Evaluator::defineBuiltins() {
    const auto made = [this](const Builtin& builtin) {
        const auto call = [this, &builtin](CallArguments& arguments) {
            if (!arguments.keywords.empty() && !builtin.takesKeywords)
                refuse("Cairn does not know ", builtin.name, " with the argument ", arguments.keywords[0].first, '.');
            return builtin.call(*this, Given(*this, arguments));
        };
        return native(std::string(builtin.name), call, builtin.takesUnknown);
    };
    for (const Builtin& builtin : types) {
        Class* const type = make<Class>();
        type->name = builtin.name;
        type->make = made(builtin);
        type->module = m_primitives;
        type->lookupOrder = {type};
        if (builtin.name != "object")
            extend(type->lookupOrder, builtinType(builtin.name == "bool" ? "int" : "object")->lookupOrder);
        m_builtins.set(builtin.name, type);
    }
    for (const Builtin& builtin : functions)
        m_builtins.set(builtin.name, made(builtin));
    for (const Builtin& builtin : primitiveFunctions)
        m_primitives->names.set(builtin.name, made(builtin));
    for (const Builtin& builtin : methodsOfObject)
        builtinType("object")->attributes.set(builtin.name, made(builtin));
    m_builtins.set("Ellipsis", list({}, Form::Ellipsis));
}

} // namespace cairn::python
