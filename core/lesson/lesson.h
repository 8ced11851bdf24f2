#pragma once

#include "core/experiment/experiment.h"

namespace cairn {

/// Text or an expression from a lesson file, with the place to name if it is at fault.
struct Phrase {
    std::string text;
    std::string place;
};

/// A switch, or a choice among texts, that the class can change.
struct Control {
    std::string name;
    std::string label;
    /// Both empty for a switch.
    std::vector<std::string> labels;
    std::vector<std::string> values;
    /// A position in `values`, or 0 or 1.
    std::int64_t initial = 0;
};

/// One thing that a step does. What it measures becomes facts called NAME.fact.
struct Action {
    std::string kind;
    std::string name;
    /// A dict, whose keys depend on the kind.
    Value arguments;
    std::string place;
};

/// What the lesson expects, with a text for either outcome, so that what is said is true whatever happens.
struct Claim {
    Phrase condition;
    Phrase ifTrue;
    Phrase ifFalse;
};

struct LessonStep {
    std::string title;
    Phrase text;
    std::string question;
    std::vector<std::string> choices;
    /// Gives the right choice, counting from 1.
    Phrase answer;
    std::vector<Control> controls;
    std::vector<Action> actions;
    /// Results of earlier steps to show beside this step's.
    std::vector<std::string> alsoShow;
    std::vector<Claim> claims;
    /// PyTorch code.
    std::string fault;
    std::string fix;
};

struct Lesson {
    /// What it can use of a teacher's own table.
    enum class OwnData { None, Table, TwoColumns };

    std::string name;
    std::string title;
    std::string summary;
    /// What the files that it names are relative to.
    Path folder;
    OwnData ownData = OwnData::None;
    Experiment experiment;
    std::vector<LessonStep> steps;
};

/// In teaching order.
std::vector<Lesson> builtinLessons();
/// A built-in lesson by name, or a lesson file. Throws an Error that names the line at fault.
Lesson loadLesson(const std::string& nameOrFile);
/// A file beside a lesson, whether that is built in or on disk.
Bytes readLessonFile(const Path& path);

} // namespace cairn
