#pragma once

#include "core/analysis/loading/loading.h"
#include "core/fine_tuning/python_run/checklist.h"
#include "core/fine_tuning/python_run/script_facts.h"
#include "core/run/training/session.h"

namespace cairn {

struct PythonResumeOptions {
    LoadOptions load;
    /// Where the optimizer was saved on its own.
    Path optimizerFile;
    ScriptFacts facts;
};

/// A run in memory that stands where a Python script left off. Nothing has been written yet.
struct PythonResume {
    LiveRun run;
    History history;
    Checklist checklist;
    std::shared_ptr<const Dataset> data;
    /// How the file is read, where that is not as the experiment says.
    std::vector<std::string> notes;
};

/// As `load_state_dict` does, the file's optimizer and scheduler settings replace the experiment's.
/// Throws ScriptUnclear for what only the user can settle.
PythonResume restorePythonRun(const WeightFile& file, const Experiment& experiment, const PythonResumeOptions& options,
                              const Progress& progress = {});

ReadyRun createRun(PythonResume resume, const Path& folder);

} // namespace cairn
