#pragma once

#include <cstddef>

namespace cairn::python {

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
/// A fuzzer makes endless loops all the time, and learns nothing from waiting for them.
constexpr std::size_t stepUnit = 20'000;
#else
constexpr std::size_t stepUnit = 1'000'000;
#endif

/// For building a network, and again for its forward pass. A step is a node of the syntax, or 32 bytes of memory.
constexpr std::size_t mostSteps = 12 * stepUnit;
/// For one statement of a script, and for all of them. Past that, only imports and definitions are followed.
constexpr std::size_t mostStepsOfStatement = 2 * stepUnit;
constexpr std::size_t mostStepsOfScript = 3 * stepUnit;
/// For a loop at the top of a script, which is more likely to train a network than to describe one.
constexpr std::size_t mostStepsOfScriptLoop = stepUnit / 5;
/// Of statements and expressions within one another, which is about 200 calls.
constexpr int deepestStack = 1000;
constexpr std::size_t longestList = 1'000'000;

} // namespace cairn::python
