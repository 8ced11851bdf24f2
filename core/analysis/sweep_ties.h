#pragma once

#include "core/run/sweep/leaderboard.h"

namespace cairn {

/// Says of each standing whether it can be told from the first, given the luck of the validation rows and that of the
/// seeds. It scores the best checkpoints again. A board that is unfinished or not ranked stays as it is.
void markTies(Leaderboard& board, const Progress& progress = {});

/// The outcome in a sentence or two; empty if no standing has been marked.
std::string describeTies(const Leaderboard& board);

} // namespace cairn
