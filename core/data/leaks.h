#pragma once

#include "core/data/table.h"

#include <map>

namespace cairn {

/// The columns that give the target away, alone or by a sum with others, each with a sentence that says how.
std::map<std::string, std::string> findLeaks(const Table& table, const Column& target);

} // namespace cairn
