#pragma once

#include "core/lesson/facts.h"
#include "core/lesson/results.h"

namespace cairn {

/// What a teacher has changed.
struct LessonSetup {
    std::optional<std::int64_t> seed;
    /// Their own table, in place of the lesson's.
    std::optional<DataSpec> data;
    /// By name; one that is absent has its initial value.
    std::map<std::string, std::int64_t> controls;

    bool operator==(const LessonSetup&) const = default;
};

struct StepOutcome {
    struct Finding {
        bool holds = false;
        std::string condition;
        /// Markdown.
        std::string text;
    };

    /// The earlier results that the step asks to show, and then its own.
    std::vector<ActionResult> results;
    std::vector<Finding> findings;
    /// The position of the right choice.
    std::optional<std::int64_t> answer;
};

/// Works through a lesson, and keeps what each step has measured for the steps after it.
class LessonRun {
public:
    using Watcher = std::function<void(const ActionResult& soFar)>;

    explicit LessonRun(Lesson lesson) : m_lesson(std::move(lesson)) {}

    /// First performs any earlier step that has not been performed under this setup. `watch` sees this step's
    /// trainings after each epoch.
    StepOutcome perform(std::size_t step, const LessonSetup& setup, const Progress& progress = {},
                        const Watcher& watch = {});

private:
    struct Stage {
        LessonSetup setup;
        Facts facts;
        std::vector<ActionResult> results;
    };

    LessonSetup setupUpTo(std::size_t step, const LessonSetup& setup) const;
    Stage performNext(const LessonSetup& setup, const Progress& progress, const Watcher& watch) const;

    Lesson m_lesson;
    /// What is known after each step so far.
    std::vector<Stage> m_stages;
};

} // namespace cairn
