#pragma once

#include "core/lesson/lesson.h"

#include <map>

namespace cairn {

/// What a lesson has measured so far, for its claims and its texts to use.
class Facts {
public:
    void set(const std::string& name, double number) { m_numbers[name] = number; }
    void set(const std::string& name, std::string text) { m_texts[name] = std::move(text); }

    /// Arithmetic, comparisons, && and ||, and functions such as abs and max.
    double evaluate(const Phrase& expression) const;
    /// The text with each {expression} replaced by its value; {expression %} shows a fraction as a percentage.
    std::string fill(const Phrase& phrase) const;

private:
    std::map<std::string, double> m_numbers;
    std::map<std::string, std::string> m_texts;
};

} // namespace cairn
