#pragma once

#include "core/analysis/interpretation/choosing_rows.h"

namespace cairn {

/// How one reading did, for showing.
struct Tried {
    ByAspect<Choice> choices;
    std::int64_t rows = 0;
    /// As in RowErrors.
    double score = 0;
};

/// What it takes to change an aspect. Strict proof is for what the user or the file has said.
enum class Proof { Fixed, Fair, Strict };

/// Looks for the reading that fits the fit rows best, one aspect after another, until none gets better. Rivals run on
/// a few rows first, and only those that might still win go on to more.
class ReadingSearch {
public:
    /// `foreign` must outlive this.
    ReadingSearch(const ForeignWeights& foreign, Reading start, Progress progress);

    /// Each time from the start.
    void run(ByAspect<Proof> proofs);

    const Reading& best() const { return m_best; }
    /// A large network is spared a second search if the best already does well.
    bool isWorthQuestioning();
    /// Whether the best is clearly better than that.
    bool beats(const Reading& other);
    /// Readings that fit as well as the best, and give other answers.
    const std::vector<Reading>& ties() const { return m_ties; }
    /// Each reading once, on the most rows that it was given.
    const std::vector<Tried>& tried() const { return m_tried; }

private:
    std::vector<Reading> otherInputs(const ByAspect<Proof>& proofs) const;
    std::vector<Reading> otherNetworks(const ByAspect<Proof>& proofs) const;
    /// Whether one of the rivals has taken the place of the best.
    bool race(std::vector<Reading> rivals, std::optional<double> leastSkill, Proof proof);
    std::vector<ScoredReading> heat(std::size_t number, const std::vector<Reading>& readings,
                                    std::optional<double> leastSkill);

    const ForeignWeights& m_foreign;
    Progress m_progress;
    Reading m_start;
    Reading m_best;
    std::vector<ChoosingRows> m_heats;
    std::vector<Reading> m_ties;
    std::vector<Tried> m_tried;
    bool m_isSlow = false;
};

} // namespace cairn
