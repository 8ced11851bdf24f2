#include "core/data/caveats.h"

#include "core/base/value_lists.h"
#include "core/data/splitting/copies.h"
#include "core/data/splitting/moments.h"
#include "core/data/splitting/near_twins.h"
#include "core/data/unlike_inputs.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace cairn {
namespace {

/// Gathers the caveats of one split.
class Inspection {
public:
    Inspection(const Dataset& data, Split split)
        : m_data(data),
          m_split(split),
          m_fit(data.selectionOf(Split::Fit)),
          m_scored(data.selectionOf(split)),
          m_name(concat(splitName(split), " rows")) {}

    std::vector<std::string> caveats() {
        for (const Leak& leak : leaksAmongInputs(m_data))
            add("Leak: ", leak.describe(), " Unless that will be known when predicting, the score is too good.");
        checkReach();
        if (m_split == Split::Fit)
            return m_caveats;
        checkSubjects();
        checkTime();
        checkCopies();
        checkNearTwins();
        checkClasses();
        checkTail();
        if (const std::vector<std::string> empty = emptyColumns(m_scored, m_data.preprocessing); !empty.empty())
            add("The ", m_name, " have no value at all for ", listed(mapped(empty, inQuotes)), '.');
        extend(m_caveats, describeUnlike(m_scored, m_data.preprocessing, 0.05));
        return m_caveats;
    }

private:
    template <typename... Parts>
    void add(const Parts&... parts) {
        m_caveats.push_back(concat(parts...));
    }

    std::string ofAll(std::int64_t count) const {
        return concat(formatCount(count), " of the ", formatCount(std::ssize(m_scored.rows)), ' ', m_name);
    }

    /// The column in the fit rows' table and in that of the scored rows; null unless both have it.
    std::pair<const Column*, const Column*> inBoth(const std::string& name) const {
        const Column* const scored = findColumn(*m_scored.part.table, name);
        return {scored ? findColumn(*m_fit.part.table, name) : nullptr, scored};
    }

    void checkReach() {
        const Bounds reach = m_data.spec.reach.widened(1e-6);
        const auto beyond =
            std::ranges::count_if(m_data.of(m_split).targets(), [&](float y) { return !reach.holds(y); });
        if (m_data.preprocessing.classes.empty() && beyond * 20 > std::ssize(m_scored.rows))
            add("In ", ofAll(beyond), ", the target lies beyond what the network's last layer can put out.");
    }

    void checkSubjects() {
        const std::optional<Subjects>& subjects = m_data.splitChoice.subjects;
        const auto [fit, scored] = subjects ? inBoth(subjects->column) : std::pair<const Column*, const Column*>();
        const bool isDealtByThem = m_data.splitChoice.rule == SplitRule{SplitRule::Kind::Group, fit ? fit->name : ""} &&
                                   m_scored.part.table == m_fit.part.table;
        if (!fit || isDealtByThem)
            return;
        const std::vector<std::uint64_t> fitted = hashCells(*fit, m_fit.rows);
        const std::unordered_set<std::uint64_t> known(fitted.begin(), fitted.end());
        const auto shared = std::ranges::count_if(
            hashCells(*scored, m_scored.rows), [&](std::uint64_t hash) { return hash != 0 && known.contains(hash); });
        if (shared * 50 > std::ssize(m_scored.rows))
            add(ofAll(shared), " share their ", inQuotes(fit->name),
                " with a fit row. The score is for subjects that the network has met, and flatters it on new ones.");
    }

    void checkTime() {
        const std::optional<TimeLine>& line = m_data.splitChoice.timeLine;
        const auto fit = line ? momentsOf(m_fit, line->column) : std::nullopt;
        const auto scored = fit ? momentsOf(m_scored, line->column) : std::nullopt;
        if (!scored)
            return;
        const double last =
            std::accumulate(fit->begin(), fit->end(), -HUGE_VAL, [](double a, double b) { return std::fmax(a, b); });
        const auto early = std::ranges::count_if(*scored, [&](double moment) { return moment < last; });
        // Where new subjects are the question, as Cairn would advise, the same calendar for all is no fault.
        if (early * 20 > std::ssize(m_scored.rows) && m_data.splitChoice.advised.kind == SplitRule::Kind::Time)
            add("By ", inQuotes(line->column), ", ", ofAll(early), " come before the last fit row. ",
                "The network has seen their future, which flatters the score as a forecast.");
    }

    void checkCopies() {
        const bool isApart = !m_scored.part.sharesRowsWith(m_fit.part);
        if (!isApart && (m_data.splitChoice.copies == 0 || m_data.splitChoice.keepsCopiesTogether))
            return;
        const Samples& fit = m_data.of(Split::Fit);
        const std::int64_t shared = countSharedRows(fit, m_data.of(m_split));
        // Where fit rows match each other by chance, rows of another file will match them about twice as often.
        const double byChance = m_data.splitChoice.copies > 0 ? 0 : 3 * shareOfRepeats(fit);
        if (static_cast<double>(shared) > (byChance + 0.01) * static_cast<double>(m_scored.rows.size()))
            add(ofAll(shared),
                " are copies of a fit row. The network can know them by heart, which flatters the score.");
    }

    void checkNearTwins() {
        const SplitChoice& choice = m_data.splitChoice;
        if (!m_fit.part.table || choice.subjects || choice.timeLine || !choice.rule.column.empty())
            return;
        std::vector<std::string> numbers;
        for (const InputColumn& input : m_data.preprocessing.columns)
            if (input.kind == ColumnKind::Number)
                numbers.push_back(input.name);
        if (shareWithNearTwins(m_fit, m_scored, numbers) > 0.4)
            add("Many ", m_name, " have near twins among the fit rows, as repeated measurements of one subject would. ",
                "If so, that flatters the score: add a column that names the subject, and split by it.");
    }

    void checkTail() {
        constexpr std::size_t fewestRows = 40;
        std::vector<double> squares = m_data.targetsOf(m_split);
        if (!m_data.preprocessing.classes.empty() || squares.size() < fewestRows)
            return;
        const double mean = std::reduce(squares.begin(), squares.end()) / static_cast<double>(squares.size());
        for (double& value : squares)
            value = (value - mean) * (value - mean);
        const auto few = static_cast<std::int64_t>(std::max<std::size_t>(2, squares.size() / 200));
        std::ranges::nth_element(squares, squares.begin() + few, std::greater());
        const double share =
            std::reduce(squares.begin(), squares.begin() + few) / std::reduce(squares.begin(), squares.end());
        if (share > 0.5)
            add(ofAll(few), " hold ", formatFixed(100 * share, 0),
                "% of the target's variance, so RMSE and R² rest on them. Go by the MAE.");
    }

    void checkClasses() {
        const std::vector<std::string>& classes = m_data.preprocessing.classes;
        if (classes.empty())
            return;
        const std::vector<std::int64_t> counts = m_data.rowsOfClasses(m_split);
        std::vector<std::string> absent;
        std::vector<std::string> scarce;
        constexpr std::int64_t fewest = 5;
        for (std::size_t label = 0; label < classes.size(); ++label)
            if (counts[label] < fewest)
                (counts[label] == 0 ? absent : scarce).push_back(inQuotes(classes[label]));
        if (!absent.empty())
            add("The ", m_name, " have no ", listed(absent, 4), ", so the score says nothing about finding that.");
        if (!scarce.empty())
            add("The ", m_name, " have fewer than ", fewest, " of ", listed(scarce, 4),
                ", so the score says little about finding that.");
    }

    const Dataset& m_data;
    Split m_split;
    const Selection& m_fit;
    const Selection& m_scored;
    std::string m_name;
    std::vector<std::string> m_caveats;
};

} // namespace

bool ScoreContext::constantMatches(double accuracy) const {
    const double luck = std::sqrt(constantScore * (1 - constantScore) / static_cast<double>(rows));
    return !constantClass.empty() && accuracy <= constantScore + luck;
}

std::vector<std::string> ScoreContext::caveatsFor(double accuracy) const {
    std::vector<std::string> all;
    if (constantMatches(accuracy))
        all.push_back(concat("An accuracy of ", formatPercent(accuracy),
                             " is no better than a constant: always saying ", inQuotes(constantClass),
                             ", the commonest class here, gets ", formatPercent(constantScore), '.'));
    extend(all, caveats);
    return all;
}

ScoreContext scoreContextOf(const Dataset& data, Split split) {
    ScoreContext context{.caveats = Inspection(data, split).caveats(), .rows = data.of(split).rows};
    if (const std::vector<std::string>& classes = data.preprocessing.classes; !classes.empty()) {
        const std::vector<std::int64_t> counts = data.rowsOfClasses(split);
        const auto commonest = std::ranges::max_element(counts);
        context.constantClass = classes[commonest - counts.begin()];
        context.constantScore = static_cast<double>(*commonest);
    } else {
        const double median = medianTarget(data);
        for (const double target : data.targetsOf(split))
            context.constantScore += std::abs(target - median);
    }
    context.constantScore /= static_cast<double>(context.rows);
    return context;
}

std::vector<Leak> leaksAmongInputs(const Dataset& data) {
    const Part& part = data.selectionOf(Split::Fit).part;
    // With one input, telling the target from it is the whole task.
    if (data.preprocessing.columns.size() < 2)
        return {};
    return findLeaks(mapped(data.preprocessing.columns, [&](const auto& input) { return &inputColumnIn(part, input); }),
                     requireColumn(part, data.spec.target, "data.target"), part.rows());
}

double medianTarget(const Dataset& data) {
    std::vector<double> targets = data.targetsOf(Split::Fit);
    const auto middle = targets.begin() + std::ssize(targets) / 2;
    std::ranges::nth_element(targets, middle);
    return targets.size() % 2 == 1 ? *middle : std::midpoint(*std::max_element(targets.begin(), middle), *middle);
}

Value toValue(const ScoreContext& context) {
    return Value::dict({{"caveats", listOf(context.caveats)},
                        {"constant_class", context.constantClass},
                        {"constant_score", context.constantScore},
                        {"rows", context.rows}});
}

ScoreContext scoreContextFrom(const Value& stored) {
    return {textsIn(stored.at("caveats")), stored.at("constant_class").text(), stored.at("constant_score").number(),
            stored.at("rows").integer()};
}

} // namespace cairn
