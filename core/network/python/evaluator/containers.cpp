#include "core/base/lists.h"
#include "core/network/python/evaluator/evaluator.h"

namespace cairn::python {
namespace {

using Form = List::Form;

bool startsCharacter(char byte) {
    return (byte & 0xC0) != 0x80;
}

const List* sliceIn(Any index) {
    return index.as<List>() && index.as<List>()->form == Form::Slice ? index.as<List>() : nullptr;
}

struct Stretch {
    std::int64_t start;
    std::int64_t stop;
    std::int64_t step;
};

Stretch stretchOf(Evaluator& evaluator, const List& slice, std::int64_t length) {
    const std::int64_t step =
        slice.items[2].isNone() ? 1 : std::clamp(evaluator.wholeOf(slice.items[2]), -length - 1, length + 1);
    if (step == 0)
        evaluator.raise("ValueError", "the step of a slice cannot be zero.");
    const std::int64_t least = step < 0 ? -1 : 0;
    const auto end = [&](Any given, bool isLow) {
        if (given.isNone())
            return isLow ? least : length + least;
        const std::int64_t place = evaluator.wholeOf(given);
        return std::clamp(place < 0 ? place + length : place, least, length + least);
    };
    return {end(slice.items[0], step > 0), end(slice.items[1], step < 0), step};
}

std::int64_t placeOf(Evaluator& evaluator, Any index, const List& list) {
    const std::int64_t place = evaluator.wholeOf(index);
    const std::int64_t length = std::ssize(list.items);
    if (place < -length || place >= length)
        evaluator.raise("IndexError", "there is no item ", place, " among ", length, '.');
    return place < 0 ? place + length : place;
}

} // namespace

/// Keys that are equal in Python get one hash, and others different ones. Text is its own.
std::string Evaluator::hashOf(Any key) {
    const Deeper deeper(*this);
    if (needed(key).as<Text>())
        return textOf(key);
    spend(4);
    std::string hash(1, '\xFF');
    if (key.isNumber())
        return hash + formatExact(key.real());
    if (!key.as<List>())
        return hash + concat('@', static_cast<const void*>(key.object()));
    for (const Any part : key.as<List>()->items)
        hash += concat('(', hashOf(part), '\xFE');
    spend(hash.size() / 8);
    return hash + ')';
}

Any Evaluator::keyOf(const Mapping::Item& item) {
    return item.name.starts_with('\xFF') ? item.key : text(item.name);
}

std::vector<Any> Evaluator::itemsOf(Any iterable) {
    if (List* const items = needed(iterable).as<List>()) {
        spend(items->items.size());
        const std::size_t first = items->form == Form::Iterator ? std::exchange(items->given, items->items.size()) : 0;
        return {items->items.begin() + static_cast<std::ptrdiff_t>(first), items->items.end()};
    }
    if (const Mapping* const dict = iterable.as<Mapping>())
        return mapped(dict->items(), [this](const Mapping::Item& entry) { return spend(), keyOf(entry); });
    std::vector<Any> all;
    if (const Text* const letters = iterable.as<Text>()) {
        for (const char byte : letters->text) {
            if (all.empty() || startsCharacter(byte))
                all.push_back(text(""));
            all.back().as<Text>()->text += byte;
        }
        return all;
    }
    const Deeper deeper(*this);
    if (const std::optional<Any> method = specialMethod(iterable, "__iter__"))
        return itemsOf(call(*method));
    if (!specialMethod(iterable, "__getitem__"))
        raise("TypeError", "a ", typeOf(iterable)->name, " has no items to go through.");
    for (std::int64_t place = 0, length = lengthOf(iterable); place < length; ++place)
        all.push_back(item(iterable, place));
    return all;
}

std::int64_t Evaluator::lengthOf(Any value) {
    if (const List* const items = needed(value).as<List>())
        return std::ssize(items->items);
    if (const Mapping* const dict = value.as<Mapping>())
        return std::ssize(dict->items());
    if (value.as<Text>())
        return std::ranges::count_if(textOf(value), startsCharacter);
    if (const std::optional<Any> method = specialMethod(value, "__len__"))
        return wholeOf(call(*method));
    raise("TypeError", "a ", typeOf(value)->name, " has no length.");
}

Any Evaluator::item(Any owner, Any index) {
    if (const Unknown* const missing = owner.as<Unknown>()) {
        if (missing->role == Unknown::Role::Argument && !index.as<Text>())
            return owner;
        if (missing->name.empty() || !(index.as<Text>() || index.isWhole()))
            return renamed(*missing, "");
        return renamed(*missing, index.isWhole()
                                     ? concat(missing->name, index.whole() < 0 ? "_back_" : "_", std::abs(index.real()))
                                     : concat(missing->name, '.', textOf(index)));
    }
    if (const std::optional<Any> method = specialMethod(owner, "__getitem__"))
        return call(*method, {{index}});
    if (index.as<Unknown>())
        return index;
    // As in list[int].
    if (owner.as<Class>())
        return findInClass(owner.as<Class>(), "__class_getitem__")
                   ? callMethod(owner, "__class_getitem__", {owner, index})
                   : owner;
    if (Mapping* const dict = owner.as<Mapping>()) {
        if (const Any* const found = dict->find(hashOf(index)))
            return resolved(*found);
        raise("KeyError", show(index, true).value_or("a key"), " is not in the dict.");
    }
    const List* const items = owner.as<Text>() ? list(itemsOf(owner)) : owner.as<List>();
    if (!items || items->form == Form::Set || items->form >= Form::Iterator)
        raise("TypeError", "a ", typeOf(owner)->name, " cannot be indexed.");
    if (!sliceIn(index))
        return items->items[placeOf(*this, index, *items)];
    const std::vector<Any> all = (spend(items->items.size() / 8), items->items);
    const auto [start, stop, step] = stretchOf(*this, *sliceIn(index), std::ssize(all));
    std::vector<Any> part;
    std::string letters;
    for (std::int64_t place = start; step > 0 ? place < stop : place > stop; place += step)
        if (part.push_back(all[place]); owner.as<Text>())
            letters += textOf(all[place]);
    return owner.as<Text>() ? text(letters) : list(std::move(part), items->form);
}

void Evaluator::setItem(Any owner, Any index, std::optional<Any> value) {
    if (owner.as<Unknown>() && m_isInScript)
        return;
    if (Mapping* const dict = needed(owner).as<Mapping>()) {
        const std::string hash = hashOf(index);
        spend(value ? 4 + hash.size() / 8 : 4 * dict->items().size());
        if (value && index.as<Text>())
            setName(*dict, hash, *value);
        else if (value)
            dict->set(hash, *value, index);
        else if (!dict->erase(hash))
            raise("KeyError", show(index, true).value_or("a key"), " is not in the dict.");
        return;
    }
    if (const std::optional<Any> method = specialMethod(owner, value ? "__setitem__" : "__delitem__")) {
        call(*method, {value ? std::vector{index, *value} : std::vector{index}});
        return;
    }
    List* const items = owner.as<List>();
    if (!items || (items->form != Form::List && items->form != Form::Set))
        raise("TypeError", "the items of a ", typeOf(owner)->name, " cannot be changed.");
    if (value && !sliceIn(index)) {
        items->items[placeOf(*this, index, *items)] = *value;
        return;
    }
    const std::vector<Any> added = value ? itemsOf(*value) : std::vector<Any>();
    const std::int64_t place = sliceIn(index) ? 0 : placeOf(*this, index, *items);
    const auto [start, stop, step] =
        sliceIn(index) ? stretchOf(*this, *sliceIn(index), std::ssize(items->items)) : Stretch{place, place + 1, 1};
    if (step != 1 || std::max(start, stop) > std::ssize(items->items))
        refuse("Cairn cannot follow a change to such a slice of a list.");
    spend((items->items.size() - start) / 8);
    const auto gap = items->items.erase(items->items.begin() + start, items->items.begin() + std::max(start, stop));
    items->items.insert(gap, added.begin(), added.end());
}

bool Evaluator::contains(Any owner, Any member) {
    if (Mapping* const dict = owner.as<Mapping>())
        return dict->find(hashOf(member)) != nullptr;
    if (owner.as<Text>()) {
        spend(textOf(owner).size() * (1 + textOf(member).size() / 64) / 64);
        return textOf(owner).find(textOf(member)) != std::string::npos;
    }
    if (const std::optional<Any> method = specialMethod(owner, "__contains__"))
        return isTrue(call(*method, {{member}}));
    return std::ranges::any_of(itemsOf(owner),
                               [&](Any one) { return one == member || isTrue(compare("==", one, member)); });
}

} // namespace cairn::python
