#pragma once

#include "core/analysis/interpretation/evidence.h"
#include "core/analysis/loading/loading.h"

namespace cairn {

/// In place of a network's layers, this asks for Cairn's proposal.
constexpr std::string_view proposedNetwork = "auto";

/// The user's settings, and their data as those read it.
struct GivenData {
    Experiment experiment;
    Source source;
};

enum class Certainty { Given, Stated, Measured, Unknown };

/// One part of what a checkpoint means.
struct InterpretedPart {
    /// "network", "columns", "images", "scaling", "classes" or "target".
    std::string name;
    Certainty certainty = Certainty::Unknown;
    std::string text;

    /// "known" for what was given or is stated; "measured"; "unknown".
    std::string_view certaintyName() const;
    /// The same, with who said so.
    std::string_view source() const;
};

/// How a file has been read, and how far that can be trusted.
struct Diagnosis {
    std::vector<InterpretedPart> parts;
    /// Signs that the file is misread, whatever its keys say.
    std::vector<std::string> warnings;
    /// What is unknown, or keeps the load from being shown to be right.
    std::vector<std::string> doubts;
    /// Nothing says how the table was scaled, and no common way fits.
    bool isScalingLost = false;

    /// What must stand beside the file's scores and answers, because it may be misread.
    std::vector<std::string> cautions() const;
};

/// Settings that suit the file clearly better than some that the user or the file has given.
struct BetterFit {
    std::string description;
    Experiment experiment;
};

/// What a checkpoint means on some data. Every command and page that uses a file with data gets it from here.
struct Interpretation {
    /// With all that was worked out, as explicit settings.
    Experiment experiment;
    std::shared_ptr<const Dataset> data;
    Objective objective;
    /// Empty if the keys do not fit as the options demand, and then nothing below is known.
    std::optional<LoadedWeights> weights;
    Diagnosis diagnosis;
    std::optional<Evidence> evidence;
    std::optional<BetterFit> better;
    std::vector<std::string> notes;

    /// The notes, after a line on the parts that the user has not given.
    std::vector<std::string> summary() const;
};

struct InterpretOptions {
    LoadOptions load;
    /// The experiment's network is meant for several files, and each may have another.
    bool mayChangeNetwork = false;
};

/// Of Cairn's own files all is known. For any other, what neither the settings nor the file say is chosen on the fit
/// rows, and the outcome is weighed on the validation rows. Throws an Error if the network and the data do not suit.
Interpretation interpret(const WeightFile& file, const GivenData& given, const InterpretOptions& options,
                         const Progress& progress = {});

} // namespace cairn
