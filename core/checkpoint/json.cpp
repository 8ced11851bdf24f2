#include "core/checkpoint/json.h"

#include "core/base/unicode.h"
#include "core/checkpoint/failure.h"
#include "core/checkpoint/limits.h"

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

/// Turns JSON into a Value and keeps the order of the keys, which ordered_json does in quadratic time.
class Parser : public nlohmann::json::json_sax_t {
public:
    Value parse(std::string_view text) {
        m_open.emplace_back();
        nlohmann::json::sax_parse(text, this);
        return m_open.front().front();
    }

    bool null() override { return add({}); }
    bool boolean(bool flag) override { return add(flag); }
    bool number_integer(std::int64_t number) override { return add(number); }
    bool number_unsigned(std::uint64_t number) override { return add(number); }
    bool number_float(double number, const std::string&) override { return add(number); }
    bool string(std::string& text) override { return add(text); }
    bool key(std::string& text) override { return add(text); }
    bool binary(nlohmann::json::binary_t&) override { return add({}); }
    bool start_object(std::size_t) override { return open(); }
    bool start_array(std::size_t) override { return open(); }
    bool end_array() override { return add(Value::list(close())); }

    bool end_object() override {
        const std::vector<Value> items = close();
        Dict dict;
        for (std::size_t i = 0; i + 1 < items.size(); i += 2)
            dict.entries.emplace_back(items[i], items[i + 1]);
        return add(std::move(dict));
    }

    bool parse_error(std::size_t position, const std::string&, const nlohmann::json::exception&) override {
        failDamaged("its header is not valid JSON at byte ", position);
    }

private:
    bool add(Value value) {
        if (++m_count > limits::values)
            failOverLimit("its header holds more than ", formatCount(limits::values), " values");
        m_open.back().push_back(std::move(value));
        return true;
    }

    bool open() {
        if (m_open.size() >= limits::depth)
            failTooDeep();
        m_open.emplace_back();
        return true;
    }

    std::vector<Value> close() {
        std::vector<Value> items = std::move(m_open.back());
        m_open.pop_back();
        return items;
    }

    std::vector<std::vector<Value>> m_open;
    std::int64_t m_count = 0;
};

} // namespace

Value parseJson(std::string_view text) {
    return Parser().parse(text);
}

std::string formatJson(const Value& value, int indent) {
    return toJson(value).dump(indent);
}

} // namespace cairn
