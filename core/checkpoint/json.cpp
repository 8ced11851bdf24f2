#include "core/checkpoint/json.h"

#include "core/base/unicode.h"

#include <nlohmann/json.hpp>

namespace cairn {
namespace {

using Json = nlohmann::ordered_json;

Json toJson(const Value& value) {
    if (const auto* dict = value.getIf<Dict>()) {
        Json object = Json::object();
        for (const auto& [key, item] : dict->entries)
            object[withBytesSpeltOut(key.text())] = toJson(item);
        return object;
    }
    if (const auto* sequence = value.getIf<Sequence>()) {
        Json array = Json::array();
        for (const Value& item : sequence->items)
            array.push_back(toJson(item));
        return array;
    }
    if (const auto* flag = value.getIf<bool>())
        return *flag;
    if (const auto* integer = value.getIf<std::int64_t>())
        return *integer;
    if (const auto* real = value.getIf<double>())
        return *real;
    return value.isNone() ? Json() : Json(withBytesSpeltOut(value.text()));
}

} // namespace

std::string formatJson(const Value& value, int indent) {
    return toJson(value).dump(indent);
}

} // namespace cairn
