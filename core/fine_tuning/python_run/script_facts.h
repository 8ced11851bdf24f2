#pragma once

#include "core/base/error.h"

#include <optional>
#include <vector>

namespace cairn {

/// What the user knows about the script, and its checkpoint may not show. Each is empty until it has been said.
struct ScriptFacts {
    /// Whether it counts epochs from 0 or from 1.
    std::optional<std::int64_t> firstEpoch;
    std::optional<std::int64_t> epochsDone;
    /// "Adam" or "AdamW".
    std::string optimizer;
    /// What its ReduceLROnPlateau is given: "val_loss", "val_accuracy" or "other".
    std::string plateau;

    bool operator==(const ScriptFacts&) const = default;
};

/// The file can be read in several ways, and the user has to say which.
class ScriptUnclear : public OptionError {
public:
    struct Choice {
        std::string label;
        /// All that was known, and this answer.
        ScriptFacts facts;
    };

    ScriptUnclear(std::string_view message, std::string advice, std::vector<Choice> choices)
        : OptionError(message, std::move(advice)), m_choices(std::move(choices)) {}

    const std::vector<Choice>& choices() const { return m_choices; }

private:
    std::vector<Choice> m_choices;
};

template <typename Fact>
ScriptUnclear::Choice choiceOf(std::string label, ScriptFacts known, Fact ScriptFacts::* fact,
                               std::type_identity_t<Fact> answer) {
    known.*fact = std::move(answer);
    return {std::move(label), std::move(known)};
}

} // namespace cairn
