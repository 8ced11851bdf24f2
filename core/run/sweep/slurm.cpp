#include "core/run/sweep/slurm.h"

#include "core/base/error.h"
#include "core/run/process.h"
#include "core/run/run_folder.h"

namespace cairn {
namespace {

std::string shellQuoted(const Path& path) {
    std::string quoted = "'";
    for (const char letter : path.string())
        quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    return quoted + '\'';
}

} // namespace

std::string slurmScript(const Sweep& sweep, const Path& program) {
    // No name or value of the user's goes into an #SBATCH line, where quotes would not protect it.
    return concat("#!/bin/sh\n#SBATCH --job-name=cairn\n#SBATCH --array=0-", sweep.trials() - 1,
                  "\n#SBATCH --cpus-per-task=", sweep.experimentOf(0).recipe.threads,
                  "\n#SBATCH --requeue\n#SBATCH --open-mode=append\n#SBATCH --output=.slurm/%a.out\n",
                  "# A trial saves on SIGTERM, and goes on exactly when it is requeued.\nexec ", shellQuoted(program),
                  " sweep ", shellQuoted(sweep.folder()), " --trial \"$SLURM_ARRAY_TASK_ID\"\n");
}

std::string submitToSlurm(const Sweep& sweep, const Path& program, const std::vector<std::string>& options) {
    const Path script = sweep.folder() / "job.sh";
    createFolders(sweep.folder() / ".slurm");
    replaceFile(script, slurmScript(sweep, program));
    std::vector<std::string> arguments = options;
    arguments.insert(arguments.end(), {"--parsable", "--chdir", sweep.folder().string(), script.string()});
    const ProcessOutcome outcome = runProcess("sbatch", arguments);
    if (outcome.status != 0)
        throw Error("Slurm did not take ", script.string(), ": ", trimmed(outcome.err));
    return std::string(trimmed(outcome.out.substr(0, outcome.out.find(';'))));
}

} // namespace cairn
