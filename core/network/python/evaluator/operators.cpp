#include "core/base/lists.h"
#include "core/network/python/evaluator/evaluator.h"
#include "core/network/python/evaluator/limits.h"

#include <cmath>

namespace cairn::python {
namespace {

using Form = List::Form;

/// "add" for "+", as in `__add__`.
std::string_view methodOf(std::string_view mark) {
    static const std::map<std::string_view, std::string_view> names{
        {"+", "add"}, {"-", "sub"},     {"*", "mul"},     {"/", "truediv"}, {"//", "floordiv"},
        {"%", "mod"}, {"**", "pow"},    {"@", "matmul"},  {"&", "and"},     {"|", "or"},
        {"^", "xor"}, {"<<", "lshift"}, {">>", "rshift"}, {"<", "lt"},      {"<=", "le"},
        {">", "gt"},  {">=", "ge"},     {"==", "eq"},     {"!=", "ne"}};
    return names.at(mark);
}

std::string dunder(std::string_view prefix, std::string_view mark) {
    return std::string("__").append(prefix).append(methodOf(mark)).append("__");
}

/// Empty if the result does not fit 64 bits.
std::optional<std::int64_t> onWholes(std::string_view mark, std::int64_t a, std::int64_t b) {
    std::int64_t result = 1;
    bool overflows = false;
    if (mark == "+") {
        overflows = __builtin_add_overflow(a, b, &result);
    } else if (mark == "-") {
        overflows = __builtin_sub_overflow(a, b, &result);
    } else if (mark == "*") {
        overflows = __builtin_mul_overflow(a, b, &result);
    } else if (mark == "**") {
        for (std::int64_t left = std::abs(static_cast<double>(a)) > 1 ? b : std::min(b, 2 + b % 2);
             left > 0 && !overflows; --left)
            overflows = __builtin_mul_overflow(result, a, &result);
    } else if (mark == "//" || mark == "%") {
        if (b == -1)
            return mark == "%" ? 0 : onWholes("-", 0, a);
        const bool roundsDown = a % b != 0 && (a < 0) != (b < 0);
        result = mark == "//" ? a / b - (roundsDown ? 1 : 0) : a % b + (roundsDown ? b : 0);
    } else if (mark == "<<" || mark == ">>") {
        overflows = b < 0 || b > 62 || (mark == "<<" && __builtin_mul_overflow(a, std::int64_t{1} << b, &result));
        result = mark == "<<" || overflows ? result : a >> b;
    } else {
        result = mark == "&" ? a & b : mark == "|" ? a | b : a ^ b;
    }
    return overflows ? std::nullopt : std::optional(result);
}

double onReals(std::string_view mark, double a, double b) {
    if (mark == "//" || mark == "%") {
        double rest = std::fmod(a, b);
        rest += rest != 0 && (rest < 0) != (b < 0) ? b : 0;
        return mark == "%" ? rest : std::round((a - rest) / b);
    }
    return mark == "+" ? a + b : mark == "-" ? a - b : mark == "*" ? a * b : mark == "/" ? a / b : std::pow(a, b);
}

Any arithmetic(const Evaluator& evaluator, std::string_view mark, Any left, Any right) {
    const bool isBitwise = mark.find_first_of("&|^<>") == 0;
    if ((mark == "/" || mark == "//" || mark == "%") && right.real() == 0)
        evaluator.raise("ZeroDivisionError", "it divides by zero.");
    if (mark == "@" || (isBitwise && !(left.isWhole() && right.isWhole())))
        evaluator.raise("TypeError", mark, " does not work on these numbers.");
    if (!left.isWhole() || !right.isWhole() || mark == "/" || (mark == "**" && right.whole() < 0))
        return onReals(mark, left.real(), right.real());
    const std::optional<std::int64_t> result = onWholes(mark, left.whole(), right.whole());
    if (!result)
        evaluator.refuse("This number is past the limit of 64 bits.");
    return left.isFlag() && right.isFlag() && mark.find_first_of("&|^") == 0 ? Any(*result != 0) : Any(*result);
}

template <typename Items>
Items repeated(Evaluator& evaluator, const Items& items, std::int64_t times) {
    if (static_cast<double>(items.size()) * static_cast<double>(times) > longestList)
        evaluator.refuse("This is longer than the limit of ", formatCount(longestList), " items.");
    Items all;
    for (; times > 0 && !items.empty(); --times)
        all.insert(all.end(), items.begin(), items.end());
    return all;
}

template <typename Ordered>
bool holdsOrder(std::string_view mark, const Ordered& a, const Ordered& b) {
    return mark == "=="   ? a == b
           : mark == "!=" ? a != b
           : mark == "<"  ? a < b
           : mark == "<=" ? a <= b
           : mark == ">"  ? a > b
                          : a >= b;
}

} // namespace

bool Evaluator::isTrue(Any value) {
    if (!needed(value).object())
        return value.isNumber() && value.real() != 0;
    if (const std::optional<Any> convert = specialMethod(value, "__bool__"))
        return isTrue(call(*convert));
    const List* const items = value.as<List>();
    const bool hasLength = (items && items->form < Form::Iterator) || value.as<Text>() || value.as<Mapping>() ||
                           specialMethod(value, "__len__");
    return !hasLength || lengthOf(value) > 0;
}

/// A network that computes with a tensor and an unknown needs that unknown, and here it still has its own name.
Any Evaluator::unknownOf(Any left, Any right) {
    const auto [missing, other] = left.as<Unknown>() ? std::pair(left, right) : std::pair(right, left);
    return !m_isInScript && other.as<Instance>() && other.as<Instance>()->tensor ? needed(missing) : missing;
}

Any Evaluator::unary(std::string_view mark, Any operand) {
    if (operand.as<Unknown>())
        return operand;
    if (mark == "not")
        return !isTrue(operand);
    if (operand.as<Instance>())
        return callMethod(operand, mark == "-" ? "__neg__" : mark == "+" ? "__pos__" : "__invert__");
    if (mark == "~")
        return ~wholeOf(operand);
    return operand.isWhole() ? binary(mark, std::int64_t{0}, operand)
                             : Any(mark == "-" ? -realOf(operand) : realOf(operand));
}

Any Evaluator::binary(std::string_view mark, Any left, Any right, bool isInPlace) {
    if (left.isNumber() && right.isNumber())
        return arithmetic(*this, mark, left, right);
    // What is changed in place has other names, which would not learn that it is unknown now.
    if (isInPlace && left.object() && !left.as<Text>() && !left.as<Unknown>())
        needed(right);
    if (left.as<Unknown>() || right.as<Unknown>())
        return unknownOf(left, right);
    for (const auto& [owner, prefix, other] :
         {std::tuple{left, isInPlace ? "i" : "", right}, {left, "", right}, {right, "r", left}})
        if (const std::optional<Any> method = specialMethod(owner, dunder(prefix, mark)))
            return call(*method, {{other}});
    if (mark == "*" && left.isWhole())
        std::swap(left, right);
    if (const Text* const letters = left.as<Text>()) {
        if (mark == "%")
            return percentFormat(letters->text, right);
        if (mark == "+" || mark == "*")
            return text(mark == "+" ? letters->text + textOf(right) : repeated(*this, letters->text, wholeOf(right)));
    }
    if (List* const items = left.as<List>(); items && items->form <= Form::Tuple && (mark == "+" || mark == "*")) {
        std::vector<Any> all = repeated(*this, items->items, mark == "*" ? wholeOf(right) : 1);
        if (mark == "+")
            extend(all, itemsOf(right));
        List* const made = list(std::move(all), items->form);
        if (!isInPlace || items->form == Form::Tuple)
            return made;
        items->items = std::move(made->items);
        return left;
    }
    // Unions of types and the algebra of sets are Python, but not Cairn's.
    if (mark.find_first_of("&|^-") == 0 && left.object())
        refuse("Cairn cannot follow ", mark, " on a ", typeOf(left)->name, '.');
    raise("TypeError", mark, " does not work on a ", typeOf(left)->name, " and a ", typeOf(right)->name, '.');
}

Any Evaluator::compare(std::string_view mark, Any left, Any right) {
    const Deeper deeper(*this);
    if (left.as<Unknown>() || right.as<Unknown>())
        return unknownOf(left, right);
    if (mark.ends_with("in"))
        return contains(right, left) == (mark == "in");
    if (mark.starts_with("is"))
        return (left.as<Text>() && right.as<Text>() ? textOf(left) == textOf(right) : left == right) == (mark == "is");
    if (left.isNumber() && right.isNumber())
        return left.isWhole() && right.isWhole() ? holdsOrder(mark, left.whole(), right.whole())
                                                 : holdsOrder(mark, left.real(), right.real());
    if (left.as<Text>() && right.as<Text>())
        return holdsOrder(mark, textOf(left), textOf(right));
    std::string mirrored(mark);
    mirrored[0] = mark[0] == '<' ? '>' : mark[0] == '>' ? '<' : mark[0];
    if (const std::optional<Any> method = specialMethod(left, dunder("", mark)))
        return call(*method, {{right}});
    if (const std::optional<Any> method = specialMethod(right, dunder("", mirrored)))
        return call(*method, {{left}});
    if (mark == "!=")
        return unary("not", compare("==", left, right));

    const List* const first = left.as<List>();
    const List* const second = right.as<List>();
    const bool areAlike = first && second && first->form == second->form && first->form != Form::Iterator;
    if (areAlike && first->form != Form::Set) {
        for (std::size_t at = 0; at < std::min(first->items.size(), second->items.size()); ++at)
            if (const Any a = first->items[at], b = second->items[at]; a != b && !isTrue(compare("==", a, b)))
                return mark == "==" ? Any(false) : compare(mark, a, b);
        return holdsOrder(mark, first->items.size(), second->items.size());
    }
    if (mark != "==")
        refuse("Cairn cannot follow ", mark, " between a ", typeOf(left)->name, " and a ", typeOf(right)->name, '.');
    if (!areAlike && !(left.as<Mapping>() && right.as<Mapping>()))
        return left == right;
    return lengthOf(left) == lengthOf(right) && std::ranges::all_of(itemsOf(left), [&](Any key) {
               return contains(right, key) && (areAlike || isTrue(compare("==", item(left, key), item(right, key))));
           });
}

} // namespace cairn::python
