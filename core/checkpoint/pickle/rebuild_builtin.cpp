#include "core/base/lists.h"
#include "core/base/unicode.h"
#include "core/checkpoint/pickle/rebuild.h"

namespace cairn {
namespace {

/// Python 3 fills a dict after making it. Python 2, and Counter, pass the entries as an argument.
Value rebuildDict(Dict::Kind kind, const Object& call, const Value& initial) {
    Dict dict{kind, {}, call.state.getIf<Dict>() ? call.state : Value()};
    if (const auto* pairs = initial.getIf<Sequence>())
        for (const Value& pair : pairs->items)
            dict.entries.emplace_back(itemOf(pair, 0), itemOf(pair, 1));
    for (const Value* part : {&initial, &call.contents})
        if (const auto* more = part->getIf<Dict>())
            extend(dict.entries, more->entries);
    return dict;
}

std::optional<Value> rebuildBytes(const std::vector<Value>& arguments, FileSource& source) {
    if (arguments.empty())
        return Bytes();
    if (arguments[0].getIf<Bytes>())
        return arguments[0];
    const auto* text = arguments[0].getIf<std::string>();
    if (!text || (arguments.back() != "latin1" && arguments.back() != "latin-1"))
        return {};
    source.claim(text->size());
    std::optional<std::string> bytes = utf8ToLatin1(*text);
    return bytes ? std::optional<Value>(Bytes::own(std::move(*bytes))) : std::nullopt;
}

} // namespace

std::optional<Value> rebuildBuiltin(const Object& call, const PickleContext& context) {
    const std::string& type = call.type;
    const std::vector<Value>& arguments = call.arguments.items();
    const Value first = arguments.empty() ? Value() : arguments[0];
    if (type == "collections.OrderedDict")
        return rebuildDict(Dict::Kind::Ordered, call, first);
    if (type == "collections.Counter")
        return rebuildDict(Dict::Kind::Counter, call, first);
    if (type == "builtins.dict")
        return rebuildDict(Dict::Kind::Plain, call, first);
    if (type == "collections.defaultdict")
        return rebuildDict(Dict::Kind::Plain, call, first).madeBy(call);
    if (type == "collections.deque" && call.contents.getIf<Sequence>())
        return call.contents.madeBy(call);
    if (type == "builtins.set" || type == "builtins.frozenset") {
        const Value set = Sequence{Sequence::Kind::Set, first.isNone() ? std::vector<Value>() : first.items()};
        return set.madeBy(call);
    }
    if (type == "_codecs.encode" || type == "builtins.bytes" || type == "builtins.bytearray") {
        const std::optional<Value> bytes = rebuildBytes(arguments, context.source);
        return bytes && type == "builtins.bytearray" ? bytes->madeBy(call) : bytes;
    }
    // How protocols 0 and 1 make an instance: (class, built-in base, the base's value).
    if (type == "copyreg._reconstructor" && arguments.size() == 3) {
        const bool container = arguments[2].getIf<Dict>() || arguments[2].getIf<Sequence>();
        const Value rest = container || arguments[2].isNone() ? Value::tuple({}) : Value::tuple({arguments[2]});
        return Object{typeName(first), rest, call.state, container ? arguments[2] : call.contents};
    }
    return {};
}

} // namespace cairn
