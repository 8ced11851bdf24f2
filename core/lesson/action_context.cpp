#include "core/base/lists.h"
#include "core/base/value_lists.h"
#include "core/lesson/actions.h"

#include <algorithm>

namespace cairn {

std::string ActionContext::text(std::string_view key, const std::string& fallback) const {
    const Value* given = action.arguments.find(key);
    return given ? facts.fill({given->text(), std::string(key)}) : fallback;
}

std::vector<std::string> ActionContext::texts(std::string_view key) const {
    const Value* given = action.arguments.find(key);
    return mapped(given ? given->items() : std::vector<Value>(),
                  [&](const Value& item) { return facts.fill({item.text(), std::string(key)}); });
}

double ActionContext::number(std::string_view key, double fallback) const {
    const Value* given = action.arguments.find(key);
    if (!given)
        return fallback;
    if (const bool* flag = given->getIf<bool>())
        return *flag ? 1 : 0;
    return given->isNumber() ? given->number() : facts.evaluate({given->text(), std::string(key)});
}

const Trained& ActionContext::trained(std::string_view key) const {
    const auto found = std::ranges::find(earlier, text(key), &ActionResult::name);
    if (found == earlier.end() || !std::holds_alternative<Trained>(found->view))
        throw Error(key, " must name an earlier action of the kind train, but is ", inQuotes(text(key)), '.');
    return std::get<Trained>(found->view);
}

RunCheckpoint ActionContext::checkpoint() const {
    const Trained& from = trained("from");
    const std::string which = text("which", "best");
    if (which != "best" && which != "latest")
        throw Error("which must be \"best\" or \"latest\".");
    return {from.record, which == "best" ? from.best : from.latest};
}

Experiment ActionContext::experiment() const {
    Experiment chosen = action.arguments.find("from") ? trained("from").record.experiment : base;
    std::vector<std::string> overrides = texts("set");
    // A teacher's own table takes the place of any that the lesson names.
    if (base.data.source != lesson.experiment.data.source)
        std::erase_if(overrides, [](const std::string& assignment) { return assignment.starts_with("data.source"); });
    applyOverrides(chosen, overrides);
    return chosen;
}

} // namespace cairn
