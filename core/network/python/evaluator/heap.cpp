#include "core/base/lists.h"
#include "core/network/python/evaluator/evaluator.h"
#include "core/network/python/evaluator/limits.h"

namespace cairn::python {

Evaluator::Evaluator(const SourceTrees& files, std::string main) : m_files(files), m_main(std::move(main)) {
    renewSteps();
    m_primitives = make<Namespace>();
    m_primitives->isKnown = true;
    m_modules[{true, "primitives.py"}] = m_primitives;
    defineBuiltins();
}

Evaluator::Deeper::Deeper(Evaluator& evaluator) : m_depth(evaluator.m_depth) {
    if (m_depth >= deepestStack)
        evaluator.refuse("The calls here go deeper than the limit of about 200. Look for a recursion without an end.");
    evaluator.spend();
    ++m_depth;
}

void Evaluator::renewSteps() {
    m_stepLimit = m_steps + mostSteps;
}

void Evaluator::refuseSteps() const {
    refuse("Following this takes more than the limit of ", formatCount(mostSteps),
           " steps. Look for a loop without an end, or a huge list.");
}

Any Evaluator::text(std::string text) {
    spend(text.size() / 8);
    Text* const made = make<Text>();
    made->text = std::move(text);
    return made;
}

List* Evaluator::list(std::vector<Any> items, List::Form form) {
    spend(items.size());
    List* const made = make<List>();
    made->form = form;
    if (form != List::Form::Set) {
        made->items = std::move(items);
        return made;
    }
    Mapping seen;
    for (const Any member : items)
        if (const std::string hash = hashOf(member); !seen.find(hash))
            seen.set(hash, made->items.emplace_back(member));
    return made;
}

Unknown* Evaluator::unknown(std::string name, std::string reason) {
    spend((name.size() + reason.size()) / bytesPerStep);
    Unknown* const made = make<Unknown>();
    made->name = std::move(name);
    made->reason = std::move(reason);
    made->line = m_line;
    return made;
}

Native* Evaluator::native(std::string name, std::function<Any(CallArguments&)> call, bool takesUnknown) {
    Native* const made = make<Native>();
    made->name = std::move(name);
    made->call = std::move(call);
    made->takesUnknown = takesUnknown;
    return made;
}

Any Evaluator::fromValue(const Value& value) {
    if (const auto* flag = value.getIf<bool>())
        return *flag;
    if (const auto* whole = value.getIf<std::int64_t>())
        return *whole;
    if (const auto* real = value.getIf<double>())
        return *real;
    if (const auto* letters = value.getIf<std::string>())
        return text(*letters);
    return {};
}

Any Evaluator::needed(Any value) const {
    const Unknown* const missing = value.as<Unknown>();
    if (!missing)
        return value;
    PythonError error(missing->line > 0 ? missing->line : m_line, missing->reason);
    error.needed = missing->name;
    error.steps = m_steps;
    throw error;
}

std::int64_t Evaluator::wholeOf(Any value) {
    if (const std::optional<Any> convert = specialMethod(value, "__index__"))
        value = call(*convert);
    if (!needed(value).isWhole())
        raise("TypeError", "it needs a whole number, and gets a ", typeOf(value)->name, '.');
    return value.whole();
}

double Evaluator::realOf(Any value) {
    if (const std::optional<Any> convert = specialMethod(value, "__float__"))
        value = call(*convert);
    if (!needed(value).isNumber())
        raise("TypeError", "it needs a number, and gets a ", typeOf(value)->name, '.');
    return value.real();
}

const std::string& Evaluator::textOf(Any value) {
    if (!needed(value).as<Text>())
        raise("TypeError", "it needs text, and gets a ", typeOf(value)->name, '.');
    spend(value.as<Text>()->text.size() / bytesPerStep);
    return value.as<Text>()->text;
}

} // namespace cairn::python
