#pragma once

#include "core/network/notation/arguments.h"

namespace cairn {

/// An optimizer's name and settings, checked. Its arithmetic is in core/engine/training/update_rules.cpp.
struct OptimizerSettings {
    /// From text such as "SGD(lr=0.1, momentum=0.9)".
    explicit OptimizerSettings(std::string_view text);

    double learningRate() const { return arguments.number("lr"); }
    std::string text() const { return formatCall(arguments.canonical()); }

    Arguments arguments;
    /// PyTorch's names for what it keeps for each parameter.
    std::vector<std::string> stateNames;
    /// Whether it keeps a `step` too.
    bool countsSteps = true;
};

struct OptimizerKind {
    std::string_view name;
    std::string_view signature;
    /// Checks the arguments, and fills in the rest.
    void (*complete)(OptimizerSettings&);
};

const std::vector<OptimizerKind>& optimizerCatalog();

} // namespace cairn
