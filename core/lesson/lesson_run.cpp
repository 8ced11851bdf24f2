#include "core/lesson/lesson_run.h"

#include "core/lesson/actions.h"

#include <algorithm>

namespace cairn {

LessonSetup LessonRun::setupUpTo(std::size_t step, const LessonSetup& setup) const {
    LessonSetup relevant{setup.seed, setup.data};
    for (std::size_t i = 0; i <= step; ++i)
        for (const Control& control : m_lesson.steps[i].controls)
            relevant.controls[control.name] =
                setup.controls.contains(control.name) ? setup.controls.at(control.name) : control.initial;
    return relevant;
}

LessonRun::Stage LessonRun::performNext(const LessonSetup& setup, const Progress& progress,
                                        const Watcher& watch) const {
    const LessonStep& step = m_lesson.steps[m_stages.size()];
    Stage stage = m_stages.empty() ? Stage() : m_stages.back();
    stage.setup = setupUpTo(m_stages.size(), setup);
    Experiment base = m_lesson.experiment;
    base.seed = setup.seed.value_or(base.seed);
    base.data = setup.data.value_or(base.data);
    // Threads that wait for one another crawl on a machine that is busy with something else, such as a video call.
    base.recipe.threads = std::max(1, base.recipe.threads);
    for (const Control& control : step.controls) {
        const std::int64_t position = stage.setup.controls.at(control.name);
        stage.facts.set(control.name, static_cast<double>(position));
        if (!control.values.empty())
            stage.facts.set(control.name, control.values.at(position));
    }
    for (const Action& action : step.actions) {
        try {
            ActionContext context{action, m_lesson, base, stage.results, stage.facts, progress};
            const std::string label = context.text("label", action.name);
            if (watch)
                context.onEpoch = [&](const Trained& soFar) { watch({action.name, label, soFar}); };
            auto view = std::ranges::find(actionKinds(), action.kind, &ActionKind::name)->perform(context);
            std::erase_if(stage.results, [&](const ActionResult& result) { return result.name == action.name; });
            stage.results.push_back({action.name, label, std::move(view)});
        } catch (const Error& error) {
            throw Error(action.place, ": ", error.what());
        }
    }
    return stage;
}

StepOutcome LessonRun::perform(std::size_t index, const LessonSetup& setup, const Progress& progress,
                               const Watcher& watch) {
    if (setup.data && m_lesson.ownData == Lesson::OwnData::None)
        throw Error("This lesson does not take other data.");
    std::size_t kept = 0;
    while (kept < std::min(index, m_stages.size()) && m_stages[kept].setup == setupUpTo(kept, setup))
        ++kept;
    m_stages.resize(kept);
    while (m_stages.size() <= index)
        m_stages.push_back(performNext(setup, progress, m_stages.size() == index ? watch : Watcher()));

    const LessonStep& step = m_lesson.steps[index];
    const Stage& stage = m_stages.back();
    StepOutcome outcome;
    for (const ActionResult& result : stage.results)
        if (std::ranges::count(step.alsoShow, result.name) +
                std::ranges::count(step.actions, result.name, &Action::name) >
            0)
            outcome.results.push_back(result);
    for (const Claim& claim : step.claims) {
        const double truth = stage.facts.evaluate(claim.condition);
        const bool holds = truth != 0 && !std::isnan(truth);
        // Both are filled, so that a fault in the unexpected one shows before a class meets it.
        const std::array texts{stage.facts.fill(claim.ifFalse), stage.facts.fill(claim.ifTrue)};
        outcome.findings.push_back({holds, claim.condition.text, texts[holds ? 1 : 0]});
    }
    if (!step.choices.empty())
        if (const double choice = stage.facts.evaluate(step.answer);
            choice >= 1 && choice <= static_cast<double>(step.choices.size()))
            outcome.answer = static_cast<std::int64_t>(choice) - 1;
    return outcome;
}

} // namespace cairn
