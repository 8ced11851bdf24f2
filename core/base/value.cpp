#include "core/base/value.h"

#include "core/base/error.h"

#include <bit>
#include <cmath>
#include <cstring>

namespace cairn {
namespace {

[[noreturn]] void failExpecting(std::string_view expected, const Value& found) {
    throw Error("Expected ", expected, ", but found ", summary(found), '.');
}

template <typename T>
const T& expect(const Value& value, std::string_view expected) {
    const T* held = value.getIf<T>();
    if (!held)
        failExpecting(expected, value);
    return *held;
}

} // namespace

Value::Value(std::string text) : m_data(std::make_shared<const std::string>(std::move(text))) {}
Value::Value(Bytes bytes) : m_data(std::make_shared<const Bytes>(std::move(bytes))) {}
Value::Value(Array array) : m_data(std::make_shared<const Array>(std::move(array))) {}
Value::Value(Sequence sequence) : m_data(std::make_shared<const Sequence>(std::move(sequence))) {}
Value::Value(Dict dict) : m_data(std::make_shared<const Dict>(std::move(dict))) {}
Value::Value(Object object) : m_data(std::make_shared<const Object>(std::move(object))) {}

Value Value::list(std::vector<Value> items) {
    return Sequence{Sequence::Kind::List, std::move(items)};
}

Value Value::tuple(std::vector<Value> items) {
    return Sequence{Sequence::Kind::Tuple, std::move(items)};
}

Value Value::dict(std::vector<std::pair<Value, Value>> items) {
    return Dict{Dict::Kind::Plain, std::move(items)};
}

Value Value::stateDict(const StateDict& state) {
    Dict dict{Dict::Kind::Ordered};
    dict.entries.reserve(state.size());
    for (const auto& [name, array] : state)
        dict.entries.emplace_back(name, array);
    return dict;
}

bool Value::isNone() const {
    return std::holds_alternative<std::monostate>(m_data);
}

bool Value::flag() const {
    return expect<bool>(*this, "True or False");
}

std::int64_t Value::integer() const {
    if (const auto* whole = getIf<std::int64_t>())
        return *whole;
    // A double cannot hold every int64.
    if (const auto* array = getIf<Array>(); array && array->dtype() == DType::Int64 && array->size() == 1) {
        std::int64_t whole = 0;
        array->streamBytes([&](std::span<const std::byte> only) { std::memcpy(&whole, only.data(), sizeof whole); });
        return whole;
    }
    if (!isNumber() || std::trunc(number()) != number() || std::abs(number()) >= 0x1p63)
        failExpecting("a whole number", *this);
    return static_cast<std::int64_t>(number());
}

double Value::number() const {
    if (const auto* whole = getIf<std::int64_t>())
        return static_cast<double>(*whole);
    if (const auto* array = getIf<Array>(); array && isNumber()) {
        double only = 0;
        array->read(0, {&only, 1});
        return only;
    }
    return expect<double>(*this, "a number");
}

const std::string& Value::text() const {
    return expect<std::string>(*this, "text");
}

const Array& Value::array() const {
    return expect<Array>(*this, "a tensor");
}

const std::vector<Value>& Value::items() const {
    return expect<Sequence>(*this, "a list or a tuple").items;
}

const std::vector<std::pair<Value, Value>>& Value::entries() const {
    return expect<Dict>(*this, "a dict").entries;
}

const Value& Value::at(std::string_view key) const {
    const Value* found = find(key);
    if (!found)
        failExpecting(concat("a dict with the key ", inQuotes(key)), *this);
    return *found;
}

StateDict Value::toStateDict() const {
    StateDict state;
    for (const auto& [key, value] : entries()) {
        if (!value.getIf<Array>())
            failExpecting(concat("a tensor under ", summary(key)), value);
        state.push_back({keyText(key), value.array()});
    }
    return state;
}

bool Value::isNumber() const {
    const auto* array = getIf<Array>();
    return array ? array->size() == 1 && !isComplex(array->dtype()) : getIf<std::int64_t>() || getIf<double>();
}

const Value* Value::find(std::string_view key) const {
    if (const auto* dict = getIf<Dict>())
        for (const auto& [candidate, value] : dict->entries)
            if (const auto* name = candidate.getIf<std::string>(); name && *name == key)
                return &value;
    return nullptr;
}

Value Value::madeBy(Object origin) const {
    Value copy = *this;
    copy.m_origin = std::make_shared<const Object>(std::move(origin));
    return copy;
}

bool Value::operator==(const Value& other) const {
    const auto equalsOther = [&]<typename Held>(const Held& mine) {
        const Held& theirs = std::get<Held>(other.m_data);
        if constexpr (std::is_same_v<Held, double>)
            return std::bit_cast<std::uint64_t>(mine) == std::bit_cast<std::uint64_t>(theirs);
        else if constexpr (std::is_same_v<Held, Shared<Bytes>>)
            return mine->text() == theirs->text();
        else if constexpr (requires { *mine; })
            return mine == theirs || *mine == *theirs;
        else
            return mine == theirs;
    };
    return m_data.index() == other.m_data.index() && std::visit(equalsOther, m_data);
}

} // namespace cairn
