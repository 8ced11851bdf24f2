#include "core/checkpoint/expansion.h"

#include "core/checkpoint/failure.h"

namespace cairn {
namespace {

/// What a position, or the word "arguments", adds to a path at most.
constexpr std::size_t unnamedStep = 10;

class Allowance {
public:
    Allowance(std::string_view subject, std::int64_t most) : m_subject(subject), m_most(most), m_left(most) {}

    void spend(std::uint64_t bytes) {
        if (__builtin_sub_overflow(m_left, bytes, &m_left))
            failOverLimit("with every repeat written out, its ", m_subject, " come to more than ",
                          formatBytes(static_cast<double>(m_most)));
    }

private:
    std::string_view m_subject;
    std::int64_t m_most;
    std::uint64_t m_left;
};

struct Walk {
    Allowance text;
    Allowance tensors;

    void visit(const Value& value, std::size_t pathLength) {
        text.spend(pathLength);
        if (const auto* string = value.getIf<std::string>()) {
            text.spend(string->size());
        } else if (const auto* bytes = value.getIf<Bytes>()) {
            tensors.spend(bytes->size());
        } else if (const auto* array = value.getIf<Array>()) {
            tensors.spend(array->byteSize());
        } else if (const auto* sequence = value.getIf<Sequence>()) {
            for (const Value& item : sequence->items)
                visit(item, pathLength + unnamedStep);
        } else if (const auto* dict = value.getIf<Dict>()) {
            for (const auto& [key, item] : dict->entries) {
                visit(key, 0);
                visit(item, pathLength + 1 + keyText(key).size());
            }
            visit(dict->attributes, pathLength);
        } else if (const auto* object = value.getIf<Object>()) {
            text.spend(object->type.size());
            for (const Value* part : {&object->arguments, &object->state, &object->contents})
                visit(*part, pathLength + unnamedStep);
        }
    }
};

} // namespace

void checkExpansion(const Value& root, std::int64_t fileSize) {
    Walk walk{{"names and texts", limits::walkedText.forFileOf(fileSize)},
              {"tensors", limits::walkedTensors.forFileOf(fileSize)}};
    walk.visit(root, 0);
}

} // namespace cairn
