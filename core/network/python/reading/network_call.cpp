#include "core/network/python/reading/network_call.h"

#include "core/base/error.h"

#include <algorithm>

namespace cairn::python {

NetworkCall NetworkCall::parse(std::string_view text) {
    using Kind = Node::Kind;
    if (trimmed(text).empty())
        return {};
    Node whole;
    try {
        whole = parseExpression(text);
    } catch (const Error& error) {
        throw Error("Cairn cannot read ", inQuotes(text), ": ", error.what(),
                    ". Write a name or a call, such as Net(hidden=64).");
    }
    const bool isCall = whole.kind == Kind::Call;
    const Node& target = isCall ? whole[0] : whole;
    if (target.kind != Kind::Name && target.kind != Kind::Attribute)
        throw Error(inQuotes(text), " names no network. Write a name or a call, such as Net(hidden=64).");
    NetworkCall call{std::string(target.written), !isCall};
    for (const Node& argument : isCall ? whole.from(1) : std::span<const Node>()) {
        if (argument.kind == Kind::Starred || argument.kind == Kind::DoubleStarred || call.find(argument.text))
            throw Error("In ", inQuotes(text), ", give each argument once, and without a star.");
        if (argument.kind == Kind::Ellipsis)
            call.followsFile = true;
        else if (argument.kind == Kind::Keyword)
            call.keywords.emplace_back(argument.text, argument[0].written);
        else
            call.positional.emplace_back(argument.written);
    }
    return call;
}

std::string NetworkCall::text() const {
    std::vector<std::string> parts = positional;
    if (followsFile && parts.empty() && keywords.empty())
        return target;
    if (followsFile)
        parts.emplace_back("...");
    for (const auto& [name, value] : keywords)
        parts.push_back(concat(name, '=', value));
    return concat(target, '(', joined(parts), ')');
}

const std::string* NetworkCall::find(std::string_view name) const {
    const auto found = std::ranges::find(keywords, name, &std::pair<std::string, std::string>::first);
    return found == keywords.end() ? nullptr : &found->second;
}

NetworkCall NetworkCall::with(const std::string& name, std::string value) const {
    NetworkCall changed = *this;
    const auto found = std::ranges::find(changed.keywords, name, &std::pair<std::string, std::string>::first);
    (found == changed.keywords.end() ? changed.keywords.emplace_back(name, "") : *found).second = std::move(value);
    return changed;
}

Names NetworkCall::reads() const {
    const std::string whole = text();
    return freeNames(parseExpression(whole));
}

} // namespace cairn::python
