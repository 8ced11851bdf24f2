#pragma once

#include "core/analysis/interpretation/file_hints.h"
#include "core/data/dataset.h"
#include "core/train/metrics.h"
#include "core/train/objective.h"

namespace cairn {

struct EvidenceRow {
    std::string what;
    /// "2,000 validation"
    std::string rows;
    /// NaN where it was not measured. The mean absolute error is in the target's units.
    Score score;
};

/// What the validation rows say about a load.
struct Evidence {
    /// The load itself, then the untrained network, and then what else it is held against.
    std::vector<EvidenceRow> rows;
    /// The share of a constant's error that the load removes.
    double skill = 0;
    /// Why the load is likely to be wrong. Empty if nothing says so.
    std::string fault;
    /// The fault is that the network predicts a function of the target.
    bool needsOtherTarget = false;
    /// Why it is not shown to be right. Empty if it is, or has a fault.
    std::string doubt;
    /// What might puzzle a reader of the rows.
    std::string remark;

    bool isConvincing() const { return fault.empty() && (doubt.empty() || skill > 0.7); }
    const Score& loaded() const { return rows[0].score; }
    const Score& untrained() const { return rows[1].score; }
    /// Headings, and then the rows as text.
    std::vector<std::vector<std::string>> table() const;
};

/// How much of a load rests on guesses.
enum class Provenance { Recorded, Given, Guessed };

Evidence weighLoad(const Objective& objective, const StateDict& weights, const Dataset& data, const FileHints& hints,
                   Provenance provenance, std::int64_t seed, const Progress& progress);

/// A score of RowErrors, for data with classes or without.
Score scoreFrom(double accuracyOrError, const Dataset& data);
/// "accuracy 98.00%", or "mean error 0.4412"
std::string describeScore(const Score& score);

} // namespace cairn
