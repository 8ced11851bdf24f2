#include "core/analysis/interpretation/account.h"

#include "core/base/lists.h"

namespace cairn {
namespace {

std::string partName(Aspect aspect, const Dataset& data) {
    switch (aspect) {
    case Aspect::Network:
        return "network";
    case Aspect::Layout:
        return data.preprocessing.kind() == DataKind::Table ? "columns"
                                                            : std::string(describeKind(data.preprocessing.kind()));
    case Aspect::Scaling:
        return "scaling";
    default:
        return data.preprocessing.classes.empty() ? "target" : "classes";
    }
}

} // namespace

std::string changesBetween(const ByAspect<Choice>& from, const ByAspect<Choice>& to, const Dataset& data) {
    std::vector<std::string> changes;
    for (const Aspect aspect : aspects)
        if (from.of(aspect) != to.of(aspect))
            changes.push_back(
                concat(partName(aspect, data), ": ", to.of(aspect).text.empty() ? "as at first" : to.of(aspect).text));
    return joined(changes, "; ");
}

void addRivals(Interpretation& found, std::vector<Tried> tried, const Reading& chosen, const Reading& better) {
    const bool hasClasses = !found.data->preprocessing.classes.empty();
    std::erase_if(tried, [&](const Tried& one) {
        const auto differs = [&](Aspect aspect) { return one.choices.of(aspect) != chosen.choices.of(aspect); };
        return std::ranges::count_if(aspects, differs) > (hasClasses ? 1 : 2) && one.choices != better.choices;
    });
    const auto standing = [&](const Tried& one) { return std::pair(one.rows, hasClasses ? one.score : -one.score); };
    std::ranges::stable_sort(tried, std::greater(), standing);
    if (tried[0].choices != chosen.choices && better.choices == chosen.choices && found.diagnosis.warnings.empty())
        found.evidence->remark =
            "A rival that scores only a little better does not take the place of a commoner reading.";
    std::ranges::stable_partition(tried, [&](const Tried& one) { return one.choices == chosen.choices; });
    constexpr std::size_t mostShown = 8;
    for (const Tried& one : std::span(tried).first(std::min(tried.size(), mostShown)))
        found.evidence->rows.push_back({one.choices == chosen.choices
                                            ? "This reading"
                                            : "Tried " + changesBetween(chosen.choices, one.choices, *found.data),
                                        formatCount(one.rows) + " fit", scoreFrom(one.score, *found.data)});
}

void addParts(Interpretation& found, const FirstReading& first, const Reading& chosen,
              const std::vector<Reading>& ties) {
    const bool isWhole = found.weights->untouched.empty();
    const bool fits = isWhole && found.evidence->fault.empty();
    const DataKind kind = found.data->preprocessing.kind();
    for (const Aspect aspect : aspects) {
        const Choice& choice = chosen.choices.of(aspect);
        const bool isUnchanged = choice == first.reading.choices.of(aspect);
        const auto tie =
            std::ranges::find_if(ties, [&](const Reading& other) { return other.choices.of(aspect) != choice; });
        const bool hasCountlessChoices =
            aspect == Aspect::Network || (aspect == Aspect::Layout && kind == DataKind::Table);
        const bool isOpen = !fits || tie != ties.end() || (hasCountlessChoices && !found.evidence->doubt.empty());
        // Such a network scores much the same at many sizes, and yet gives other answers.
        const bool isAnySize = aspect == Aspect::Layout && isUnchanged && kind == DataKind::Images &&
                               takesAnySize(found.objective.network);
        InterpretedPart& part =
            found.diagnosis.parts.emplace_back(partName(aspect, *found.data), Certainty::Measured, choice.text);
        if (choice.isStated)
            part.certainty = Certainty::Stated;
        else if (first.isGiven.of(aspect) && isUnchanged)
            part.certainty = Certainty::Given;
        else if (isOpen || isAnySize)
            part.certainty = Certainty::Unknown;
        if (aspect == Aspect::Network)
            part.text = concat(choice.isStated            ? "the one that it records"
                               : first.isGiven.of(aspect) ? "as written"
                                                          : "a plain chain",
                               choice.text.empty() ? "" : ", but with ", choice.text);
        if (part.certainty == Certainty::Unknown && fits && tie != ties.end())
            addNew(found.diagnosis.doubts, {concat("Another reading fits about as well, and gives other answers (",
                                                   changesBetween(chosen.choices, tie->choices, *found.data), ").")});
        if (part.certainty == Certainty::Unknown && fits && isAnySize)
            found.diagnosis.doubts.emplace_back(
                "The network takes images of any size, and nothing says which it was trained at.");
        const bool isScaling = part.name == "scaling" || part.name == "target";
        found.diagnosis.isScalingLost |=
            isScaling && part.certainty == Certainty::Unknown && !fits && kind != DataKind::Images;
    }
    found.diagnosis.isScalingLost |= found.evidence->needsOtherTarget;
    if (fits && !found.evidence->doubt.empty())
        addNew(found.diagnosis.doubts, {found.evidence->doubt});
    const bool hasCategories =
        std::ranges::count(found.data->preprocessing.columns, ColumnKind::Category, &InputColumn::kind) > 0;
    if (isWhole && hasCategories && found.diagnosis.parts[1].certainty == Certainty::Unknown)
        found.diagnosis.doubts.emplace_back(
            "Its author may have ordered or numbered the categories in a way of their own, which "
            "data.columns and data.codes can spell out.");
}

void addOffer(Interpretation& found, const Interpretation& better, const std::string& changes, Experiment given) {
    applyOverrides(given, mapped(differences(found.experiment, better.experiment), &SettingChange::asOverride));
    found.diagnosis.warnings = {concat("Another reading fits the file clearly better (", changes, "). It has ",
                                       describeScore(better.evidence->loaded()), ", and this one ",
                                       describeScore(found.evidence->loaded()), '.')};
    found.diagnosis.doubts.clear();
    found.better = {concat("Switch to that reading (", changes, ")."), std::move(given)};
}

} // namespace cairn
