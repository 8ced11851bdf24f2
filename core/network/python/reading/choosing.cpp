#include "core/network/python/reading/choosing.h"

#include "core/base/lists.h"
#include "core/network/python/reading/argument_roles.h"

namespace cairn::python {
namespace {

using Kind = Node::Kind;

constexpr std::size_t mostCalls = 12;

std::string fileName(const Source& source) {
    return source.describeLine(0);
}

/// Through its children, its children's children, and so on.
void collectParts(Instance* module, std::set<const Instance*>& parts) {
    std::vector<Instance*> waiting{module};
    while (!waiting.empty()) {
        const Mapping* const children = waiting.back()->attributes.find("_modules")->as<Mapping>();
        waiting.pop_back();
        for (const auto& [name, child, key] : children ? children->items() : std::vector<Mapping::Item>())
            if (TorchRuntime::isModule(child) && parts.insert(child.as<Instance>()).second)
                waiting.push_back(child.as<Instance>());
    }
}

std::vector<const Unknown*> unbuiltArguments(const Script::OwnCall& call) {
    std::vector<Any> all = call.arguments.positional;
    extend(all, mapped(call.arguments.keywords, [](const auto& keyword) { return keyword.second; }));
    std::vector<const Unknown*> unbuilt;
    for (const Any argument : all)
        if (const Unknown* const missing = argument.as<Unknown>(); missing && missing->role == Unknown::Role::Result)
            unbuilt.push_back(missing);
    return unbuilt;
}

bool hasParameters(Script& script, Instance* module) {
    return !script.python().itemsOf(script.python().callMethod(module, "parameters")).empty();
}

bool isChangedLater(const Node& tree, const std::string& variable) {
    return std::ranges::any_of(changesOf(tree), [&](const Node* change) {
        return rootName(*change) == variable &&
               (change->kind == Kind::Attribute || change->kind == Kind::Subscript || change->kind == Kind::Call);
    });
}

bool isChain(const Node& tree, const std::string& variable) {
    return std::ranges::any_of(tree.children, [&](const Node& statement) {
        return statement.kind == Kind::Assign && statement[0].text == variable && statement[1].kind == Kind::Call &&
               statement[1].written.find("Sequential") < statement[1].written.find('(');
    });
}

/// Why a class that was meant to be a module is not known, if there is such a class.
void explainUnknownClasses(Script& script) {
    const Source& source = script.source();
    for (const Node& statement : source.trees().at(source.script()).children) {
        const bool mayBeOne =
            statement.written.starts_with("class ") && statement.written.find("forward") != std::string_view::npos;
        for (const Node* change : mayBeOne ? changesOf(statement) : std::vector<const Node*>())
            if (const Any* const value = script.main()->names.find(rootName(*change)); value && value->as<Unknown>())
                throw source.errorFrom(
                    {std::max(value->as<Unknown>()->line, statement.line), value->as<Unknown>()->reason});
    }
}

} // namespace

std::vector<Candidate> candidatesIn(const Source& source) try {
    Script script(source);
    const Node& tree = source.trees().at(source.script());
    Class* const moduleClass = script.evaluate("torch.nn.Module").as<Class>();
    std::set<const Instance*> parts;
    // Of those that could not be built, the ones that went into a later call are parts too.
    std::set<int> failedParts;
    for (const Script::OwnCall& call : script.ownCalls()) {
        if (call.result && call.result->type->name != "DataParallel")
            collectParts(call.result, parts);
        for (const Unknown* part : unbuiltArguments(call))
            if (call.callee.as<Class>() && call.callee.as<Class>()->name != "DataParallel")
                failedParts.insert(part->line);
    }

    std::vector<Candidate> found;
    std::set<const Instance*> taken;
    const std::vector<Mapping::Item> globals = script.main()->names.items();
    for (const auto& [name, value, key] : globals) {
        Instance* const module = value.as<Instance>();
        if (TorchRuntime::isModule(value) && !module->spoiled && module->type->name != "DataParallel" &&
            (module->type->module->isKnown || isChangedLater(tree, name)) && hasParameters(script, module) &&
            taken.insert(module).second)
            found.push_back({name, !parts.contains(module)});
        // A chain at the top of a script, whose sizes come from its data.
        else if (const Unknown* const missing = value.as<Unknown>();
                 missing && missing->role == Unknown::Role::Result && isChain(tree, name))
            found.push_back({name, true});
    }
    const auto isUsed = [&](Any callee) {
        // Where a function has returned what a class made, the function is the later and the fuller account.
        return std::ranges::any_of(script.ownCalls(), [&](const Script::OwnCall& call) {
            const auto isLater = [&](const Script::OwnCall& other) {
                return other.result == call.result && other.callee.as<Function>() && other.callee != callee;
            };
            if (call.callee != callee || !call.result)
                return call.callee == callee && !failedParts.contains(call.failedAt);
            return !parts.contains(call.result) && !taken.contains(call.result) &&
                   std::none_of(&call + 1, script.ownCalls().data() + script.ownCalls().size(), isLater) &&
                   (hasParameters(script, call.result) || !unbuiltArguments(call).empty());
        });
    };
    Names classes{"nn", "Sequential"};
    Names mentioned;
    for (auto [name, value, key] : globals) {
        value = value.as<Import>() ? value.as<Import>()->found.value_or(Any()) : value;
        const Class* const type = value.as<Class>();
        const bool isModuleClass =
            type && !type->module->isKnown && std::ranges::count(type->lookupOrder, moduleClass) > 0;
        if (isModuleClass)
            classes.insert(name);
        if ((isModuleClass && type->module == script.main()) ||
            ((isModuleClass || value.as<Function>()) && isUsed(value)))
            found.push_back({name, isUsed(value), isModuleClass});
    }
    for (const Node& statement : tree.children) {
        if (statement.kind != Kind::Class && statement.kind != Kind::Function)
            continue;
        Names names = freeNames(statement);
        names.erase(statement.text);
        const bool namesClass =
            std::ranges::any_of(names, [&](const std::string& name) { return classes.contains(name); });
        if (statement.kind == Kind::Class && classes.contains(statement.text))
            mentioned.merge(names);
        else if (statement.kind == Kind::Function && namesClass && holds(statement[1], Kind::Return) &&
                 classes.insert(statement.text).second && !statement.text.starts_with('_') &&
                 std::ranges::count(found, statement.text, &Candidate::name) == 0)
            found.push_back({statement.text});
    }
    // A block that only a helper function builds is no outermost class either.
    for (const Node& statement : tree.children)
        if (statement.kind == Kind::Function && mentioned.contains(statement.text))
            mentioned.merge(freeNames(statement));
    for (Candidate& candidate : found)
        candidate.isOutermost = candidate.isOutermost && !mentioned.contains(candidate.name);
    // Of several unlike calls of one class, none is the file's own more than another.
    for (std::size_t at = 0, count = found.size(); at < count; ++at) {
        const Any callee = script.evaluate(found[at].name);
        std::vector<std::string> calls;
        for (const Script::OwnCall& call : script.ownCalls())
            if (call.callee == callee && call.result && !parts.contains(call.result) && calls.size() < mostCalls)
                if (const std::optional<std::string> text = script.callOf(found[at].name, call.arguments))
                    addNew(calls, {*text});
        if (calls.size() > 1 && std::exchange(found[at].isUsedByScript, false))
            for (const std::string& call : calls)
                found.push_back({call, true});
    }
    if (std::ranges::none_of(found, [](const Candidate& one) { return one.isUsedByScript || one.isOutermost; }))
        explainUnknownClasses(script);
    if (found.empty())
        throw Error(fileName(source), " has no nn.Module class, and no function or variable that builds a network.");
    return found;
} catch (const PythonError& error) {
    throw source.errorFrom(error);
}

std::string likeliestNetwork(const Source& source) {
    const std::vector<Candidate> all = candidatesIn(source);
    std::vector<std::string> names;
    for (const auto member : {&Candidate::isUsedByScript, &Candidate::isOutermost})
        for (const bool wasEmpty = names.empty(); const Candidate& candidate : all)
            if (wasEmpty && candidate.*member)
                names.push_back(candidate.name);
    if (names.empty())
        names = mapped(all, &Candidate::name);
    if (names.size() > 1)
        throw choiceError(source, "has several networks", names);
    return names[0];
}

SourceQuestion choiceError(const Source& source, std::string_view what, const std::vector<std::string>& names) {
    SourceQuestion question(NotationError({}, fileName(source), ' ', what, ": ", listed(names, 12), '.'),
                            concat(" Name one, as in ", fileName(source), ':', names[0], '.'));
    question.asksWhich = true;
    return question;
}

SourceQuestion askingError(const Source& source, const NetworkCall& call, const PythonError& error) {
    if (error.needed.empty() || error.needed == checkpointIsGiven)
        return {source.errorFrom(error), ""};
    SourceQuestion question(
        source.errorFrom({error.line, concat("The network needs a value for ", error.needed, ". ", error.what())}),
        concat(" Give it, as in ", fileName(source), ':', call.with(error.needed, "N").text(), '.'));
    std::tie(question.needed, question.target) = std::tie(error.needed, call.target);
    return question;
}

} // namespace cairn::python
