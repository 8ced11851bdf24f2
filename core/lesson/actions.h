#pragma once

#include "core/lesson/facts.h"
#include "core/lesson/results.h"

namespace cairn {

/// What an action works with.
struct ActionContext {
    const Action& action;
    const Lesson& lesson;
    /// The lesson's experiment, with the teacher's seed and data.
    const Experiment& base;
    const std::vector<ActionResult>& earlier;
    Facts& facts;
    const Progress& progress;
    /// Called after each epoch of a training.
    std::function<void(const Trained&)> onEpoch;

    /// An argument, with the controls' values filled in.
    std::string text(std::string_view key, const std::string& fallback = {}) const;
    std::vector<std::string> texts(std::string_view key) const;
    /// The argument may be a number, true or false, or an expression in quotes.
    double number(std::string_view key, double fallback) const;
    /// The earlier training that an argument names.
    const Trained& trained(std::string_view key) const;
    /// Of the training `from`: its best, or its latest, as `which` says.
    RunCheckpoint checkpoint() const;
    /// The lesson's experiment, or that of `from`, with the overrides in `set`.
    Experiment experiment() const;

    template <typename Fact>
    void report(std::string_view fact, Fact value) const {
        if constexpr (std::is_arithmetic_v<Fact>)
            facts.set(concat(action.name, '.', fact), static_cast<double>(value));
        else
            facts.set(concat(action.name, '.', fact), std::move(value));
    }
};

struct ActionKind {
    std::string name;
    std::vector<std::string> keys;
    decltype(ActionResult::view) (*perform)(const ActionContext&);
};

const std::vector<ActionKind>& actionKinds();

} // namespace cairn
