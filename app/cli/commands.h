#pragma once

#include "core/analysis/loading/loaded_model.h"
#include "core/fine_tuning/python_run/python_resume.h"

namespace cairn::cli {

/// What the command line said. Each command reads the part that it declares in grammar.cpp.
struct Options {
    Path first;
    Path second;
    Path out;
    Path experiment;
    Path data;
    Path init;
    Path optimizerFile;
    std::vector<std::string> overrides;
    std::vector<std::string> variations;
    /// One for all the checkpoints, or one for each.
    std::vector<std::string> networks;
    std::string target;
    std::string split = "validation";
    LoadOptions load;
    ScriptFacts script;
    std::int64_t epoch = 0;
    std::optional<std::int64_t> epochs;
    std::optional<std::int64_t> patience;
    std::optional<std::int64_t> firstEpoch;
    std::optional<std::int64_t> lastEpoch;
    std::optional<std::int64_t> seed;
    std::optional<std::int64_t> draws;
    std::optional<std::int64_t> seeds;
    int jobs = 0;
    std::optional<std::int64_t> trial;
    bool slurm = false;
    std::vector<std::string> sbatchOptions;
    std::string threshold;
    bool fill = false;
    bool statistics = false;
    bool tensorsOnly = false;
    bool json = false;
    Progress progress;

    Keep keep() const { return tensorsOnly ? Keep::TensorsOnly : Keep::Everything; }
    /// Without --experiment, --set changes the one that the file records.
    ModelOptions modelOptions(const WeightFile& file, std::size_t position = 0) const;
    /// Gives the model the threshold that was named, if one was.
    void overrideThreshold(LoadedModel& model) const;
};

/// What a command has to say, for people and for scripts.
struct Answer {
    enum class Status { Success, Negative, Failure, Interrupted };

    std::string text;
    std::vector<std::pair<Value, Value>> fields;
    /// They go to stderr, or into the JSON.
    std::vector<std::string> notes;
    Status status = Status::Success;
    /// The text is for another program, and goes out byte for byte.
    bool textIsData = false;
    /// What limits the scores or the answers. They stand beside them, and in the JSON among the notes too.
    std::vector<std::string> caveats;

    using Write = std::function<void(std::string_view)>;
    /// Writes what is too long to hold, piece by piece: more of the text or, in JSON, one more key and its value.
    std::function<void(const Write&)> rest;
};

/// For JSON: each part by its name.
Value describeInterpretation(const std::vector<InterpretedPart>& parts);

Answer train(const Options& options);
Answer resume(const Options& options);
Answer branch(const Options& options);
Answer checkout(const Options& options);
Answer verify(const Options& options);
Answer data(const Options& options);
Answer inspect(const Options& options);
Answer convert(const Options& options);
Answer match(const Options& options);
Answer evaluate(const Options& options);
Answer threshold(const Options& options);
Answer predict(const Options& options);
Answer compare(const Options& options);
Answer exportModel(const Options& options);
Answer sweep(const Options& options);
Answer lesson(const Options& options);

} // namespace cairn::cli
