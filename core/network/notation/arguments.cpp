#include "core/network/notation/arguments.h"

#include <algorithm>

namespace cairn {
namespace {

// Keeps products of a few sizes far from overflowing.
constexpr std::int64_t largestInteger = 1'000'000'000;

/// Each argument's name, and its default if it has one.
std::vector<Argument> declarations(std::string_view signature) {
    // Read as a call, a signature has its required names as children.
    Call declared = parseCall(concat("f(", signature, ')'), "signature");
    for (auto required = declared.children.rbegin(); required != declared.children.rend(); ++required)
        declared.arguments.insert(declared.arguments.begin(), {required->name, std::nullopt});
    return declared.arguments;
}

} // namespace

std::vector<std::string> argumentNames(std::string_view signature) {
    std::vector<std::string> names;
    for (const Argument& declared : declarations(signature))
        names.push_back(declared.keyword);
    return names;
}

void refuseName(const Call& call, std::string_view what, const std::vector<std::string>& names) {
    throw NotationError(call.span, "There is no ", what, " called ", inQuotes(call.name), ". ",
                        suggestion(call.name, names));
}

Arguments::Arguments(const Call& call, std::string_view signature, std::string place)
    : m_name(call.name), m_place(std::move(place)), m_span(call.span) {
    const std::string written = formatCall({.name = call.name, .arguments = call.arguments});
    m_place = m_place.empty() ? written : concat(m_place, ", ", written);

    for (const auto& [name, fallback] : declarations(signature))
        m_bound.push_back({.name = name, .fallback = fallback, .value = fallback});

    const std::string usage = concat("It is written ", m_name, '(', signature, ").");
    for (const Call& word : call.children)
        fail(inQuotes(word.name), " is not a value. Text goes in quotes. ", usage);
    std::size_t position = 0;
    for (const auto& [keyword, value] : call.arguments) {
        if (keyword.empty() && position == m_bound.size())
            fail("too many arguments. ", usage);
        Bound& bound = m_bound[keyword.empty() ? position++ : indexOf(keyword)];
        if (std::exchange(bound.given, true))
            fail(bound.name, " is given twice.");
        bound.value = value;
    }
    for (const Bound& bound : m_bound)
        if (!bound.given && !bound.fallback)
            fail(bound.name, " is missing. ", usage);
}

bool Arguments::Bound::isDefault() const {
    if (!value || !fallback)
        return false;
    // print(model) spells out a default of 1 as (1, 1).
    const auto equalsDefault = [&](const Value& item) {
        return item.isNumber() && fallback->isNumber() ? item.number() == fallback->number() : item == *fallback;
    };
    const auto* sequence = value->getIf<Sequence>();
    return equalsDefault(*value) || (sequence && sequence->items.size() == 2 && equalsDefault(sequence->items[0]) &&
                                     equalsDefault(sequence->items[1]));
}

std::size_t Arguments::indexOf(std::string_view name) const {
    std::vector<std::string> names;
    for (const Bound& bound : m_bound) {
        if (bound.name == name)
            return names.size();
        names.push_back(bound.name);
    }
    fail("there is no argument ", inQuotes(name), ". ", suggestion(name, names));
}

bool Arguments::has(std::string_view name) const {
    return std::ranges::any_of(m_bound, [&](const Bound& bound) { return bound.name == name; });
}

bool Arguments::isOpen(std::string_view name) const {
    return !m_bound[indexOf(name)].value;
}

const Value& Arguments::value(std::string_view name) const {
    const Bound& bound = m_bound[indexOf(name)];
    if (!bound.value)
        fail("Cairn cannot work out ", name, ". Write a value in place of the ?.");
    return *bound.value;
}

void Arguments::set(std::string_view name, Value value) {
    m_bound[indexOf(name)].value = std::move(value);
}

void Arguments::reset(std::string_view name) {
    Bound& bound = m_bound[indexOf(name)];
    bound.value = bound.fallback;
}

bool Arguments::flag(std::string_view name) const {
    const auto* found = value(name).getIf<bool>();
    if (!found)
        fail(name, " must be True or False.");
    return *found;
}

std::int64_t Arguments::checkedInteger(std::string_view name, const Value& value, std::int64_t least) const {
    const auto* found = value.getIf<std::int64_t>();
    if (!found || *found < least || *found > largestInteger)
        fail(name, " must be a whole number from ", least, " to ", formatCount(largestInteger), '.');
    return *found;
}

std::int64_t Arguments::integer(std::string_view name, std::int64_t least) const {
    return checkedInteger(name, value(name), least);
}

double Arguments::number(std::string_view name, double least, double most) const {
    const Value& found = value(name);
    if (!found.isNumber())
        fail(name, " must be a number.");
    if (found.number() < least)
        fail(name, " must be at least ", least, '.');
    if (found.number() > most)
        fail(name, " must be at most ", most, '.');
    return found.number();
}

std::string Arguments::choice(std::string_view name, const std::vector<std::string>& allowed) const {
    const auto* found = value(name).getIf<std::string>();
    if (!found || std::ranges::find(allowed, *found) == allowed.end())
        fail(name, " must be '", joined(allowed, "' or '"), "'.");
    return *found;
}

std::vector<std::int64_t> Arguments::integers(std::string_view name, std::int64_t least) const {
    const Value& found = value(name);
    std::vector<std::int64_t> numbers;
    for (const Value& item : found.getIf<Sequence>() ? found.items() : std::vector{found})
        numbers.push_back(checkedInteger(name, item, least));
    return numbers;
}

std::vector<double> Arguments::positiveNumbers(std::string_view name) const {
    const Value& found = value(name);
    std::vector<double> numbers;
    if (found.isNone())
        return numbers;
    for (const Value& item : found.getIf<Sequence>() ? found.items() : std::vector{found}) {
        if (!item.isNumber() || !(item.number() > 0))
            fail(name, " must be a list of numbers above 0, such as [1, 20].");
        numbers.push_back(item.number());
    }
    return numbers;
}

std::array<std::int64_t, 2> Arguments::pair(std::string_view name, std::int64_t least) const {
    const std::vector<std::int64_t> sizes = integers(name, least);
    if (sizes.empty() || sizes.size() > 2)
        fail(name, " must be one number, or two for height and width.");
    return {sizes.front(), sizes.back()};
}

std::int64_t Arguments::chainedSize(std::string_view name, std::int64_t arriving) {
    if (isOpen(name)) {
        if (arriving != unknownSize)
            set(name, arriving);
        return arriving;
    }
    const std::int64_t size = integer(name);
    if (arriving != unknownSize && size != arriving)
        fail(name, " is ", size, ", but the size that reaches this layer is ", arriving, ". Write ", arriving,
             ", or ? to let Cairn work it out.");
    return size;
}

void Arguments::requireDefault(std::string_view name) const {
    const Bound& bound = m_bound[indexOf(name)];
    if (!bound.isDefault())
        fail("Cairn supports only ", name, '=', formatLiteral(*bound.fallback), '.');
}

std::vector<std::pair<Value, Value>> Arguments::entries() const {
    std::vector<std::pair<Value, Value>> all;
    all.reserve(m_bound.size());
    for (const Bound& bound : m_bound)
        all.emplace_back(bound.name, value(bound.name));
    return all;
}

Call Arguments::canonical(std::span<const std::string_view> leftOut) const {
    Call call{.name = m_name, .span = m_span};
    for (const Bound& bound : m_bound) {
        // `inplace` changes no result.
        if (bound.isDefault() || bound.name == "inplace" || std::ranges::count(leftOut, bound.name) > 0)
            continue;
        std::optional<Value> shortest = bound.value;
        const auto* sequence = shortest ? shortest->getIf<Sequence>() : nullptr;
        const bool isSquare = sequence && sequence->items.size() == 2 && sequence->items[0] == sequence->items[1];
        if (isSquare && (bound.name.ends_with("_size") || bound.name == "stride" || bound.name == "padding"))
            shortest = Value(sequence->items[0]);
        call.arguments.push_back({bound.fallback ? bound.name : "", shortest});
    }
    return call;
}

} // namespace cairn
