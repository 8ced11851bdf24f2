#include "core/analysis/interpretation/reading_search.h"

#include "core/analysis/interpretation/layouts.h"
#include "core/analysis/interpretation/scalings.h"
#include "core/analysis/loading/loading.h"
#include "core/base/lists.h"
#include "core/matching/geometry.h"
#include "core/matching/guess.h"
#include "core/matching/variants.h"
#include "core/network/differences.h"
#include "core/train/objective.h"

namespace cairn {
namespace {

/// Two like scalings, say, land within this of one another whichever was trained.
double marginFor(Proof proof) {
    return proof == Proof::Strict ? 0.15 : 0.12;
}

/// Where nothing works, the network that is least sure of its wrong answers would otherwise win.
constexpr double leastSkillOfNetwork = 0.15;

Network networkOf(const Reading& reading, const ForeignWeights& foreign) {
    const std::vector<std::string>& classes = foreign.data->preprocessing.classes;
    return makeObjective(reading.network, foreign.loss, reading.inputsFor(foreign.data->preprocessing),
                         std::ssize(reading.data.classes.empty() ? classes : reading.data.classes))
        .network;
}

} // namespace

ReadingSearch::ReadingSearch(const ForeignWeights& foreign, Reading start, Progress progress)
    : m_foreign(foreign), m_progress(std::move(progress)), m_start(std::move(start)), m_best(m_start) {
    // A row costs its multiplications, and the search for the best confidence in each class.
    const Network network = networkOf(m_best, foreign);
    const double cost = network.multiplicationsPerRow() + 2000.0 * static_cast<double>(network.output()[0]);
    const double most = std::min(std::clamp(5e9 / cost, 128.0, std::max(3000.0, 1e8 / cost)),
                                 static_cast<double>(foreign.data->of(Split::Fit).rows));
    m_isSlow = cost > 2e8;
    const double fewest = std::max({most / 16, 1.5e8 / cost, 32.0});
    for (const double rows : {fewest, 4 * fewest})
        if (2 * rows < most)
            m_heats.emplace_back(foreign, rows);
    m_heats.emplace_back(foreign, most);
}

std::vector<Reading> ReadingSearch::otherInputs(const ByAspect<Proof>& proofs) const {
    std::vector<Reading> layouts{m_best};
    const DataKind kind = m_foreign.data->preprocessing.kind();
    if (proofs.of(Aspect::Layout) != Proof::Fixed && kind != DataKind::Images)
        for (Reading& layout : commonLayouts(m_best, *m_foreign.data, m_foreign.hints))
            if ((kind == DataKind::Arrays || layout.input == m_best.input) && layout.data != m_best.data)
                layouts.push_back(std::move(layout));
    if (proofs.of(Aspect::Layout) != Proof::Fixed && kind == DataKind::Images && !isBuiltin(m_best.data.source) &&
        takesAnySize(networkOf(m_best, m_foreign)))
        for (const std::int64_t side : commonSides(m_best.input[0]))
            if (side != m_best.input[1] && side <= 2 * m_start.input[1])
                layouts.push_back(withImages(m_best, {m_best.input[0], side, side}));
    std::vector<Reading> readings;
    for (const Reading& layout : layouts) {
        if (proofs.of(Aspect::Scaling) == Proof::Fixed || (kind == DataKind::Images && layout.input != m_best.input))
            readings.push_back(layout);
        else
            extend(readings, commonInputScalings(layout, *m_foreign.data, m_foreign.hints));
    }
    return readings;
}

std::vector<Reading> ReadingSearch::otherNetworks(const ByAspect<Proof>& proofs) const {
    const Network network = networkOf(m_best, m_foreign);
    std::vector<Reading> readings;
    // Source says what it computes, and leaves nothing to guess.
    if (network.isFromPython())
        return readings;
    const auto add = [&](Reading reading, const NetworkVariant& variant) {
        reading.network = variant.text;
        reading.handicap = variant.isNearRelative ? 4 : 1;
        // A guess has its norms before its activations, and moving them twice puts them back.
        const bool movesNorms =
            variant.kind >= NetworkVariant::Kind::Geometry && reading.changes.erase(NetworkVariant::Kind::Norms) > 0;
        if (!movesNorms || variant.kind == NetworkVariant::Kind::Geometry)
            reading.changes[variant.kind] = variant.change;
        reading.choices.of(Aspect::Network).text =
            listed(mapped(reading.changes, [](auto& change) { return change.second; }));
        readings.push_back(std::move(reading));
    };
    // Under a wrong activation, a table's wrong scaling may have won, which would then hide the right activation.
    const std::vector<Reading> scalings = m_best.input.size() == 1 && proofs.of(Aspect::Scaling) == Proof::Fair
                                              ? commonInputScalings(m_best, *m_foreign.data, m_foreign.hints)
                                              : std::vector{m_best};
    for (const NetworkVariant& variant : variantsOf(network))
        for (const Reading& scaled : scalings)
            add(scaled, variant);
    const bool hasImages = m_foreign.data->preprocessing.kind() == DataKind::Images;
    const bool mayResize = hasImages && proofs.of(Aspect::Layout) != Proof::Fixed && !isBuiltin(m_best.data.source);
    try {
        for (const GuessedNetwork& guess : guessNetworks(m_foreign.weights, m_best.input, styleOf(network)))
            if (guess.input == m_best.input ? !computesDifferently(network, Network(guess.text)).empty()
                                            : mayResize && guess.input.size() == 3 && guess.input[0] == m_best.input[0])
                add(hasImages ? withImages(m_best, guess.input) : m_best,
                    {NetworkVariant::Kind::Geometry, guess.text, guess.geometry});
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): what is no plain chain has only its variants.
    }
    return readings;
}

std::vector<ScoredReading> ReadingSearch::heat(std::size_t number, const std::vector<Reading>& readings,
                                               std::optional<double> leastSkill) {
    std::vector<ScoredReading> results;
    for (const Reading& reading : readings) {
        m_progress.check();
        std::optional<ScoredReading> scored = m_heats[number].run(reading, leastSkill, m_progress);
        if (!scored)
            continue;
        const Tried tried{scored->reading.choices, m_heats[number].count(), scored->errors.score};
        if (const auto earlier = std::ranges::find(m_tried, tried.choices, &Tried::choices); earlier == m_tried.end())
            m_tried.push_back(tried);
        else if (earlier->rows < tried.rows)
            *earlier = tried;
        scored->entered = reading;
        results.push_back(std::move(*scored));
    }
    return results;
}

bool ReadingSearch::race(std::vector<Reading> rivals, std::optional<double> leastSkill, Proof proof) {
    const double margin = marginFor(proof);
    const auto meanError = [](const ScoredReading& scored) { return scored.errors.mean; };
    for (std::size_t number = 0; !rivals.empty(); ++number) {
        const Yardstick& yardstick = m_heats[number].yardstick();
        const ScoredReading holder = heat(number, {m_best}, std::nullopt).at(0);
        std::vector<ScoredReading> field = heat(number, rivals, leastSkill);
        if (field.empty())
            break;
        const RowErrors leader = std::ranges::min(field, {}, meanError).errors;
        if (number + 1 < m_heats.size()) {
            std::erase_if(field, [&](const ScoredReading& scored) {
                return !yardstick.mayBeBetter(scored.errors, holder.errors, margin * scored.reading.handicap) ||
                       yardstick.isBetter(leader, scored.errors, margin);
            });
            const std::size_t mostToGoOn = m_isSlow ? 2 : 6;
            while (field.size() > mostToGoOn)
                field.erase(std::ranges::max_element(field, {}, meanError));
            rivals = mapped(field, &ScoredReading::entered);
            continue;
        }
        // The commoner come first, and give way only to one that is measurably better.
        const auto trails = [&](const ScoredReading& scored, const RowErrors& ahead) {
            return yardstick.isBetter(ahead, scored.errors, margin, 2);
        };
        const auto winner = std::ranges::find_if(field, [&](const ScoredReading& scored) {
            return !trails(scored, leader) &&
                   yardstick.isBetter(scored.errors, holder.errors, margin * scored.reading.handicap,
                                      proof == Proof::Strict ? 3 : 2) &&
                   yardstick.beatsConstant(scored.errors) &&
                   (scored.reading.network == m_best.network || yardstick.skillOf(scored.errors) > leastSkillOfNetwork);
        });
        const ScoredReading best = winner == field.end() ? holder : *winner;
        if (winner != field.end())
            m_ties.clear();
        field.push_back(holder);
        for (const ScoredReading& scored : field)
            if (scored.reading.handicap == 1 && !trails(scored, best.errors) &&
                !yardstick.agree(scored.errors, best.errors))
                m_ties.push_back(scored.reading);
        m_best = best.reading;
        m_best.handicap = 1;
        return best.errors.mean < holder.errors.mean;
    }
    return false;
}

bool ReadingSearch::isWorthQuestioning() {
    return !m_isSlow ||
           m_heats.back().yardstick().skillOf(heat(m_heats.size() - 1, {m_best}, std::nullopt).at(0).errors) < 0.5;
}

bool ReadingSearch::beats(const Reading& other) {
    const std::vector<ScoredReading> both = heat(m_heats.size() - 1, {m_best, other}, std::nullopt);
    return m_heats.back().yardstick().isBetter(both.at(0).errors, both.at(1).errors, marginFor(Proof::Strict));
}

void ReadingSearch::run(ByAspect<Proof> proofs) {
    m_best = m_start;
    m_ties.clear();
    // A network that has learnt nothing may still tell clusters apart, and fit some order of the classes fairly well.
    const Proof forOutputs = proofs.of(Aspect::Outputs);
    const std::optional<double> skill =
        forOutputs == Proof::Fixed ? std::nullopt : std::optional(forOutputs == Proof::Strict ? 0 : 0.3);
    constexpr int mostRounds = 5;
    for (int round = 0; round < mostRounds; ++round) {
        // A scaling that won under another network has no claim to stay.
        if (m_best.choices.of(Aspect::Scaling) != m_start.choices.of(Aspect::Scaling)) {
            proofs.of(Aspect::Scaling) = Proof::Fair;
            m_best = commonInputScalings(m_best, *m_foreign.data, m_foreign.hints)[0];
        }
        race(otherInputs(proofs), skill,
             std::max(proofs.of(Aspect::Scaling), m_best.input.size() == 1 ? proofs.of(Aspect::Layout) : Proof::Fair));
        if (proofs.of(Aspect::Network) == Proof::Fixed ||
            !race(otherNetworks(proofs), skill, proofs.of(Aspect::Network)))
            break;
    }
}

} // namespace cairn
