#pragma once

#include "core/analysis/loading/weight_file.h"
#include "core/network/notation/presets.h"

namespace cairn {

/// The chains, and then those that are Python files in resources/presets.
const std::vector<Preset>& allPresets();

/// The preset with the file's keys and shapes, apart from a prefix such as "module.". Null if there is none.
const Preset* presetFitting(const WeightFile& file);

/// Whether it is the source of a preset, under any call.
bool isPresetSource(const std::string& network);

/// Whether a guess from the keys could not arrive at it, because it is no plain chain.
bool isBeyondGuessing(const Preset& preset);

} // namespace cairn
