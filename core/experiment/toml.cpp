#include "core/experiment/toml.h"

#include "core/base/dotted_path.h"
#include "core/base/error.h"
#include "core/base/unicode.h"

#include <toml++/toml.h>

#include <algorithm>

namespace cairn {
namespace {

std::string formatNode(const toml::node& node) {
    std::ostringstream text;
    text << toml::toml_formatter(node, toml::format_flags::allow_unicode_strings);
    return text.str();
}

Value toValue(const toml::node& node, const std::string& path, TomlDocument& document) {
    document.lines.emplace(path, node.source().begin.line);
    if (const toml::table* table = node.as_table()) {
        Dict dict;
        for (const auto& [key, child] : *table)
            dict.entries.emplace_back(withBytesRestored(key.str()),
                                      toValue(child, childPath(path, key.str()), document));
        return dict;
    }
    if (const toml::array* array = node.as_array()) {
        std::vector<Value> items;
        for (const toml::node& item : *array)
            items.push_back(toValue(item, concat(path, '.', items.size()), document));
        return Value::list(std::move(items));
    }
    if (const auto* flag = node.as_boolean())
        return flag->get();
    if (const auto* integer = node.as_integer())
        return integer->get();
    if (const auto* real = node.as_floating_point())
        return real->get();
    if (const auto* text = node.as_string())
        return withBytesRestored(text->get());
    return formatNode(node);
}

std::string formatText(const std::string& text) {
    return formatNode(toml::value(withBytesEscaped(text)));
}

std::string formatEntry(const Value& key, const Value& value) {
    const bool bare = !key.text().empty() && std::ranges::all_of(key.text(), [](char letter) {
        return letter == '_' || (letter >= 'a' && letter <= 'z');
    });
    return concat(bare ? key.text() : formatText(key.text()), " = ", formatTomlValue(value));
}

} // namespace

TomlDocument parseToml(std::string_view text, std::string_view name) {
    try {
        TomlDocument document;
        document.root = toValue(toml::parse(text), "", document);
        return document;
    } catch (const toml::parse_error& error) {
        throw Error(name, ", line ", error.source().begin.line, ": this is not valid TOML. ", error.description(), '.');
    }
}

std::optional<Value> parseTomlValue(std::string_view text) {
    try {
        const Value root = parseToml(concat("value = ", withBytesEscaped(text)), "").root;
        return root.entries().size() == 1 ? std::optional(root.at("value")) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

std::string formatTomlValue(const Value& value) {
    std::vector<std::string> parts;
    if (const auto* dict = value.getIf<Dict>()) {
        for (const auto& [key, item] : dict->entries)
            parts.push_back(formatEntry(key, item));
        return concat("{ ", joined(parts), " }");
    }
    if (const auto* sequence = value.getIf<Sequence>()) {
        for (const Value& item : sequence->items)
            parts.push_back(formatTomlValue(item));
        return concat('[', joined(parts), ']');
    }
    if (const auto* flag = value.getIf<bool>())
        return *flag ? "true" : "false";
    if (const auto* text = value.getIf<std::string>())
        return formatText(*text);
    return value.getIf<double>() ? formatExact(value.number()) : std::to_string(value.integer());
}

std::string formatToml(const Value& root) {
    std::string top;
    std::string sections;
    for (const auto& [key, value] : root.entries()) {
        if (const auto* section = value.getIf<Dict>()) {
            sections += concat("\n[", key.text(), "]\n");
            for (const auto& [innerKey, innerValue] : section->entries)
                sections += innerValue.isNone() ? "" : formatEntry(innerKey, innerValue) + '\n';
        } else if (!value.isNone()) {
            top += formatEntry(key, value) + '\n';
        }
    }
    return top + sections;
}

} // namespace cairn
