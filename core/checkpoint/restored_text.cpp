#include "core/checkpoint/restored_text.h"

#include "core/base/lists.h"
#include "core/base/unicode.h"

namespace cairn {

Value withTextRestored(const Value& saved) {
    if (const auto* text = saved.getIf<std::string>())
        return withBytesRestored(*text);
    if (const auto* sequence = saved.getIf<Sequence>())
        return Sequence{sequence->kind, mapped(sequence->items, withTextRestored)};
    const auto restoredEntry = [](const std::pair<Value, Value>& entry) {
        return std::pair(withTextRestored(entry.first), withTextRestored(entry.second));
    };
    if (const auto* dict = saved.getIf<Dict>())
        return Dict{dict->kind, mapped(dict->entries, restoredEntry), dict->attributes};
    return saved;
}

} // namespace cairn
