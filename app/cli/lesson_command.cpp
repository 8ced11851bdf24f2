#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/base/value_lists.h"
#include "core/lesson/lesson_run.h"

namespace cairn::cli {
namespace {

Answer listLessons() {
    const std::vector<Lesson> lessons = builtinLessons();
    Rows rows;
    rows.reserve(lessons.size());
    for (const Lesson& lesson : lessons)
        rows.push_back({concat(rows.size() + 1), lesson.name, lesson.summary});
    return {formatColumns(rows),
            {{"lessons", listOf(lessons, [](const Lesson& lesson) {
                  return Value::dict({{"name", lesson.name}, {"title", lesson.title}, {"summary", lesson.summary}});
              })}}};
}

} // namespace

Answer lesson(const Options& options) {
    if (options.first.empty())
        return listLessons();
    const Lesson lesson = loadLesson(options.first.string());
    LessonSetup setup{options.seed};
    if (!options.data.empty()) {
        Experiment own{.data = {.source = options.data.string(), .target = options.target}};
        applyOverrides(own, options.overrides);
        setup.data = own.data;
    }
    LessonRun run(lesson);
    Answer answer{lesson.title + '\n'};
    std::vector<Value> claims;
    bool holds = true;
    for (std::size_t step = 0; step < lesson.steps.size(); ++step) {
        answer.text += concat('\n', step + 1, ". ", lesson.steps[step].title, '\n');
        for (const StepOutcome::Finding& finding : run.perform(step, setup, options.progress).findings) {
            holds = holds && finding.holds;
            answer.text += concat(finding.holds ? "   holds: " : "   does not hold: ",
                                  finding.text.empty() ? finding.condition : finding.text, '\n');
            claims.push_back(Value::dict(
                {{"step", step + 1}, {"claim", finding.condition}, {"holds", finding.holds}, {"text", finding.text}}));
        }
    }
    answer.fields = {{"name", lesson.name}, {"holds", holds}, {"claims", Value::list(claims)}};
    answer.status = holds ? Answer::Status::Success : Answer::Status::Negative;
    return answer;
}

} // namespace cairn::cli
