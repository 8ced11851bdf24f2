#include "core/base/text.h"
#include "core/base/value.h"

#include <array>
#include <charconv>
#include <cmath>

namespace cairn {
namespace {

constexpr std::size_t longestSummary = 100;

std::string pythonFloat(double number) {
    if (std::isnan(number))
        return "nan";
    const bool plain = number == 0 || (std::abs(number) >= 1e-4 && std::abs(number) < 1e16);
    const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
    std::array<char, 64> buffer{};
    const std::string text(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), number, format).ptr);
    return plain && text.find('.') == std::string::npos ? text + ".0" : text;
}

/// Builds one line, and stops descending once it is full, so that its cost does not grow with the value.
class Line {
public:
    void add(const Value& value) {
        if (const auto* flag = value.getIf<bool>())
            m_text += *flag ? "True" : "False";
        else if (const auto* whole = value.getIf<std::int64_t>())
            m_text += std::to_string(*whole);
        else if (const auto* number = value.getIf<double>())
            m_text += pythonFloat(*number);
        else if (const auto* text = value.getIf<std::string>())
            addText(*text);
        else if (const auto* bytes = value.getIf<Bytes>())
            m_text += concat('<', counted(static_cast<std::int64_t>(bytes->size()), "byte"), '>');
        else if (const auto* array = value.getIf<Array>())
            m_text += array->shape().empty() && value.isNumber()
                          ? concat("tensor(", value.number(), ')')
                          : concat(dtypeName(array->dtype()), ' ', formatShape(array->shape()));
        else if (const auto* sequence = value.getIf<Sequence>())
            addSequence(*sequence);
        else if (const auto* dict = value.getIf<Dict>())
            addAll("{", dict->entries, "}");
        else if (const auto* object = value.getIf<Object>())
            addObject(*object);
        else
            m_text += "None";
    }

    std::string finish() const { return shortened(m_text, longestSummary); }

private:
    bool isFull() const { return m_text.size() > longestSummary; }

    void add(const std::pair<Value, Value>& entry) {
        add(entry.first);
        m_text += ": ";
        add(entry.second);
    }

    void addText(std::string_view text) {
        m_text += '\'';
        for (const char letter : text.substr(0, longestSummary + 1)) {
            const bool control = static_cast<unsigned char>(letter) < ' ' || letter == 0x7F;
            m_text += letter == '\n' ? "\\n" : letter == '\t' ? "\\t" : std::string(1, control ? '?' : letter);
        }
        m_text += '\'';
    }

    void addSequence(const Sequence& sequence) {
        if (sequence.kind == Sequence::Kind::List)
            addAll("[", sequence.items, "]");
        else if (sequence.kind == Sequence::Kind::Tuple)
            addAll("(", sequence.items, sequence.items.size() == 1 ? ",)" : ")");
        else if (sequence.items.empty())
            m_text += "set()";
        else
            addAll("{", sequence.items, "}");
    }

    void addObject(const Object& object) {
        m_text.append(object.type, 0, longestSummary + 1);
        const auto* arguments = object.arguments.getIf<Sequence>();
        if (arguments && (!arguments->items.empty() || (object.state.isNone() && object.contents.isNone())))
            addAll("(", arguments->items, ")");
        else if (arguments)
            m_text += "(…)";
    }

    template <typename Item>
    void addAll(std::string_view open, const std::vector<Item>& items, std::string_view close) {
        m_text += open;
        for (std::size_t i = 0; i < items.size() && !isFull(); ++i) {
            m_text += i > 0 ? ", " : "";
            add(items[i]);
        }
        m_text += close;
    }

    std::string m_text;
};

} // namespace

std::string typeName(const Value& value) {
    if (const auto* object = value.getIf<Object>())
        return object->type;
    if (const auto* sequence = value.getIf<Sequence>())
        return std::array{"list", "tuple", "set"}[static_cast<std::size_t>(sequence->kind)];
    if (const auto* dict = value.getIf<Dict>())
        return std::array{"dict", "OrderedDict", "Counter"}[static_cast<std::size_t>(dict->kind)];
    return value.getIf<Array>()          ? "Tensor"
           : value.getIf<std::string>()  ? "str"
           : value.getIf<Bytes>()        ? "bytes"
           : value.getIf<double>()       ? "float"
           : value.getIf<std::int64_t>() ? "int"
           : value.getIf<bool>()         ? "bool"
                                         : "NoneType";
}

std::string summary(const Value& value) {
    Line line;
    line.add(value);
    return line.finish();
}

std::string keyText(const Value& key) {
    const auto* text = key.getIf<std::string>();
    return text ? *text : summary(key);
}

} // namespace cairn
