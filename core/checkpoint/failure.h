#pragma once

#include "core/base/error.h"
#include "core/checkpoint/limits.h"

// The three ways in which a checkpoint is refused. Each takes a clause; openCheckpoint() adds the path.
namespace cairn {

template <typename... Parts>
[[noreturn]] void failIncomplete(const Parts&... evidence) {
    throw Error("The file is incomplete: ", evidence...,
                ". Copy or download it again, or wait until the program that writes it has finished.");
}

template <typename... Parts>
[[noreturn]] void failDamaged(const Parts&... evidence) {
    throw Error("The file is damaged: ", evidence..., ". Get another copy of it.");
}

template <typename... Parts>
[[noreturn]] void failOverLimit(const Parts&... evidence) {
    throw Error("The file is over one of Cairn's limits: ", evidence...,
                ". If you trust it, load it in Python and save only what you need.");
}

[[noreturn]] inline void failTooDeep() {
    failOverLimit("it is nested more than ", limits::depth, " levels deep");
}

} // namespace cairn
