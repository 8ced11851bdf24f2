#include "core/network/python/reading/built_network.h"

#include "core/base/value_lists.h"

namespace cairn::python {
namespace {

using Origin = NetworkArgument::Origin;
using Keyword = std::pair<std::string, Any>;

Value plainValue(Any value) {
    if (const List* const items = value.as<List>();
        items && items->form <= List::Form::Tuple && std::ranges::all_of(items->items, &Any::isWhole))
        return listOf(items->items, &Any::whole);
    return value.isFlag()     ? Value(value.whole() != 0)
           : value.isWhole()  ? Value(value.whole())
           : value.isNumber() ? value.real()
                              : Value();
}

void collect(const Module& module, std::vector<Entry>& entries) {
    extend(entries, module.entries);
    for (const Module& child : module.children)
        collect(child, entries);
}

/// Whether the name is dotted, or is one that the file's definitions read from outside, or that its script assigns;
/// and is not plainly a parameter of the target. A function's **kwargs take any that no definition reads.
bool isGlobalOf(const Node& tree, const std::string& name, const std::string& target) {
    bool isParameter = false;
    bool takesAny = false;
    bool isRead = false;
    for (const Node& statement : tree.children) {
        const bool isDefinition = statement.kind == Node::Kind::Class || statement.kind == Node::Kind::Function;
        if (isDefinition && statement.written.find(name) != std::string_view::npos)
            isRead = isRead || freeNames(statement).contains(name);
        if (isDefinition && statement.text == target)
            walk(statement, [&](const Node& node) {
                isParameter |= node.kind == Node::Kind::Parameter && node.text == name;
                takesAny |= node.kind == Node::Kind::Parameter && node.text.starts_with("**");
                return true;
            });
    }
    return name.find('.') != std::string::npos ||
           (!isParameter && (isRead || (!takesAny && std::ranges::any_of(changesOf(tree), [&](auto* change) {
                                 return rootName(*change) == name;
                             }))));
}

std::string firstWord(const std::string& dotted) {
    return dotted.substr(0, dotted.find('.'));
}

} // namespace

std::vector<std::pair<std::string, std::optional<Any>>> parametersOf(Evaluator& python, Any callee) {
    const bool hasSelf = callee.as<Class>() || callee.as<Method>();
    const Any own = callee.as<Class>() ? python.attribute(callee, "__init__")
                    : hasSelf          ? callee.as<Method>()->function
                                       : callee;
    std::vector<std::pair<std::string, std::optional<Any>>> parameters;
    if (const Function* const function = own.as<Function>())
        for (std::size_t at = 0; at < function->defaults.size(); ++at)
            if (const std::string& name = (*function->node)[0][at].text;
                name != "/" && (at > 0 || !hasSelf || name[0] == '*'))
                parameters.emplace_back(name, function->defaults[at]);
    return parameters;
}

BuiltNetwork::BuiltNetwork(const Source& source, const NetworkCall& call) : m_call(call) {
    // Only the script can tell which keywords are parameters, and the others must be known before it runs.
    const Node& tree = source.trees().at(source.script());
    std::ranges::copy_if(call.keywords, std::back_inserter(m_extras),
                         [&](const auto& keyword) { return isGlobalOf(tree, keyword.first, call.target); });
    m_script = std::make_unique<Script>(source, m_extras);
    const auto parameters = parametersOf(m_script->python(), m_script->evaluate(call.target));
    const bool takesAny = !parameters.empty() && parameters.back().first.starts_with("**");
    auto extras = call.keywords;
    std::erase_if(extras, [&](const auto& keyword) {
        return std::ranges::any_of(parameters, [&](auto& one) { return one.first == keyword.first; }) ||
               (takesAny && std::ranges::count(m_extras, keyword) == 0);
    });
    if (extras != m_extras)
        m_script = std::make_unique<Script>(source, m_extras = extras);
    Evaluator& python = m_script->python();
    for (const auto& [name, value, key] : python.given.items())
        m_arguments.push_back({name, Origin::Given, plainValue(value)});

    Any made = m_script->evaluate(call.target);
    if (const Unknown* const missing = made.as<Unknown>()) {
        std::vector<std::string> names;
        for (const auto& [name, value, key] : m_script->main()->names.items())
            if (value.as<Class>() || value.as<Function>())
                names.push_back(name);
        if (missing->line == 0)
            python.refuse("It defines no ", inQuotes(call.target), ". ", suggestion(call.target, names));
        PythonError error(missing->line, missing->reason);
        error.needed = missing->role == Unknown::Role::Result ? missing->name : "";
        throw error;
    }
    if (!TorchRuntime::isModule(made)) {
        m_firstOperation = m_script->torch().tracer().construction().size();
        bindArguments(made);
        made = python.needed(python.call(made, m_passed));
    }
    if (!TorchRuntime::isModule(made))
        python.refuse(call.target, " gives a ", python.typeOf(made)->name, ", and not an nn.Module.");
    m_instance = made.as<Instance>();
    if (takesAny)
        addArgumentsOfClass();
    m_root = m_script->torch().adopt(m_instance, m_values);
}

void BuiltNetwork::bindArguments(Any target) {
    Evaluator& python = m_script->python();
    const auto& calls = m_script->ownCalls();
    const auto own = std::find_if(calls.rbegin(), calls.rend(), [&](const auto& one) { return one.callee == target; });
    const CallArguments ofFile = own == calls.rend() ? CallArguments() : own->arguments;
    const auto parameters = parametersOf(python, target);
    const bool takesList = std::ranges::any_of(parameters, [](auto& one) {
        return one.first.starts_with('*') && !one.first.starts_with("**") && one.first != "*";
    });
    const auto pass = [&](const std::string& name, Any value, Origin origin, bool isPositional) {
        if (const Unknown* const missing = value.as<Unknown>();
            missing && !(missing->line == 0 && origin == Origin::Given)) {
            if (missing->role == Unknown::Role::Result)
                python.needed(value);
            origin = Origin::Unknown;
            value = python.unknown(name, concat("The source does not say what ", name, " is."));
            value.as<Unknown>()->role = Unknown::Role::Argument;
        }
        m_arguments.push_back({name, origin, plainValue(origin == Origin::Given ? python.needed(value) : value)});
        addOptions(name, value, origin);
        if (isPositional)
            m_passed.positional.push_back(value);
        else if (origin != Origin::Default)
            m_passed.keywords.emplace_back(name, value);
    };
    std::size_t place = 0;
    bool isPastStar = false;
    for (const auto& [name, fallback] : parameters) {
        isPastStar |= name.starts_with('*');
        if (name.starts_with('*'))
            continue;
        const std::size_t at = isPastStar ? SIZE_MAX : place++;
        const std::string* const given = at < m_call.positional.size() ? &m_call.positional[at] : m_call.find(name);
        if (at < m_call.positional.size() && m_call.find(name))
            python.refuse(m_call.target, " gets two values for ", name, '.');
        const auto keyword = std::ranges::find(ofFile.keywords, name, &Keyword::first);
        const bool isPositional = takesList && !isPastStar;
        if (given) {
            pass(name, m_script->evaluate(*given), Origin::Given, isPositional);
        } else if ((m_call.followsFile || !fallback) &&
                   (at < ofFile.positional.size() || keyword != ofFile.keywords.end())) {
            const Any value = at < ofFile.positional.size() ? ofFile.positional[at] : keyword->second;
            const auto anew = TorchRuntime::isModule(value) ? m_script->sourceOf(value) : std::nullopt;
            pass(name, anew ? m_script->evaluate(*anew) : value, Origin::OwnCall, isPositional);
        } else {
            pass(name, fallback ? *fallback : python.unknown("", ""), fallback ? Origin::Default : Origin::Unknown,
                 isPositional);
        }
    }
    if (place < m_call.positional.size() && !takesList)
        python.refuse(m_call.target, " takes ", counted(static_cast<std::int64_t>(place), "argument"),
                      " without a name, and gets ", m_call.positional.size(), '.');
    for (; place <
           (m_call.positional.empty() && m_call.followsFile ? ofFile.positional.size() : m_call.positional.size());
         ++place)
        m_passed.positional.push_back(m_call.positional.empty() ? ofFile.positional[place]
                                                                : m_script->evaluate(m_call.positional[place]));
    const auto isBound = [&](const std::string& name) {
        return std::ranges::count(m_arguments, name, &NetworkArgument::name) > 0;
    };
    for (const auto& [name, value] : m_call.keywords)
        if (!isBound(name))
            pass(name, m_script->evaluate(value), Origin::Given, false);
    for (const auto& [name, value] : ofFile.keywords)
        if (m_call.followsFile && !isBound(name))
            pass(name, value, Origin::OwnCall, false);
}

/// The numbers in a configuration are arguments too, which the call may change.
void BuiltNetwork::addOptions(const std::string& name, Any settings, Origin origin) {
    Evaluator& python = m_script->python();
    Instance* const object = settings.as<Instance>();
    if (TorchRuntime::isModule(settings) || (object && object->tensor))
        return;
    Class* const type = object ? object->type : settings.as<Class>();
    for (const auto& [extra, value, key] : std::vector(python.given.items())) {
        if (firstWord(extra) != name || extra == name || !(type || settings.as<Mapping>()))
            continue;
        const std::string member = extra.substr(name.size() + 1);
        python.usedGiven.push_back(extra);
        type ? python.setAttribute(settings, member, value) : python.setItem(settings, python.text(member), value);
    }
    for (const Mapping* options :
         {object ? &object->attributes : settings.as<Mapping>(), type ? &type->attributes : nullptr})
        for (const auto& [member, value, key] : options ? options->items() : std::vector<Mapping::Item>())
            if (const std::string whole = concat(name, '.', member);
                key.isNone() && !plainValue(value).isNone() &&
                std::ranges::count(m_arguments, whole, &NetworkArgument::name) == 0)
                m_arguments.push_back({whole, origin == Origin::Given ? Origin::OwnCall : origin, plainValue(value)});
}

/// A function such as resnet18(**kwargs) hands its keywords on to the class that it builds.
void BuiltNetwork::addArgumentsOfClass() {
    const CallArguments& passed = m_instance->arguments;
    std::size_t place = 0;
    for (const auto& [name, fallback] : parametersOf(m_script->python(), m_instance->type))
        if (place++ >= passed.positional.size() && fallback &&
            std::ranges::count(passed.keywords, name, &Keyword::first) == 0 &&
            std::ranges::count(m_arguments, name, &NetworkArgument::name) == 0)
            m_arguments.push_back({name, Origin::Default, plainValue(*fallback)});
}

std::vector<Entry> BuiltNetwork::entries() const {
    std::vector<Entry> all;
    collect(m_root, all);
    return all;
}

Program BuiltNetwork::firstValues() const {
    return m_script->torch().tracer().construction().programFor(m_values, true, m_firstOperation);
}

NetworkCall BuiltNetwork::spelledOut() {
    NetworkCall call{m_call.target, !m_firstOperation};
    m_script->python().renewSteps();
    for (const Any value : m_passed.positional) {
        const std::optional<std::string> text = m_script->sourceOf(value);
        if (!text)
            return m_call;
        call.positional.push_back(*text);
    }
    for (const auto& [name, value] : m_passed.keywords) {
        const std::optional<std::string> text = m_call.find(name) ? *m_call.find(name) : m_script->sourceOf(value);
        if (!text && !value.as<Unknown>())
            return m_call;
        if (text)
            call.keywords.emplace_back(name, *text);
    }
    extend(call.keywords, m_extras);
    return call;
}

void BuiltNetwork::requireExtrasUsed() {
    for (const auto& [name, value] : m_extras)
        if (std::ranges::count(m_script->python().usedGiven, name) == 0) {
            std::vector<std::string> names = mapped(m_arguments, &NetworkArgument::name);
            std::erase(names, name);
            throw PythonError(0, concat(m_call.target, " has no argument ", inQuotes(name), ". ",
                                        names.empty() ? "It takes none." : suggestion(name, names)));
        }
}

} // namespace cairn::python
