#include "core/run/sweep/slurm.h"

#include "core/base/error.h"
#include "core/platform/process.h"
#include "core/run/storage/run_folder.h"

namespace cairn {
namespace {

// Slurm's default MaxArraySize. It bounds the index of a task too, so each array counts from 0.
constexpr std::int64_t mostTasks = 1001;

std::string shellQuoted(const Path& path) {
    std::string quoted = "'";
    for (const char letter : path.string())
        quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    return quoted + '\'';
}

std::string arrayFrom(std::int64_t first, const Sweep& sweep, const Path& program) {
    // No name or value of the user's goes into an #SBATCH line, where quotes would not protect it.
    return concat("#!/bin/sh\n#SBATCH --job-name=cairn\n#SBATCH --array=0-",
                  std::min(mostTasks, sweep.trials() - first) - 1,
                  "\n#SBATCH --cpus-per-task=", sweep.experimentOf(0).recipe.threads,
                  "\n#SBATCH --requeue\n#SBATCH --open-mode=append\n#SBATCH --output=.slurm/",
                  first > 0 ? concat(first, '+') : "", "%a.out\n",
                  "# A trial saves on SIGTERM, and goes on exactly when it is requeued.\nexec ", shellQuoted(program),
                  " sweep ", shellQuoted(sweep.folder()), " --trial $((", first, " + SLURM_ARRAY_TASK_ID))\n");
}

} // namespace

std::vector<std::string> submitToSlurm(const Sweep& sweep, const Path& program,
                                       const std::vector<std::string>& options) {
    createFolders(sweep.toWrite(".slurm"));
    std::vector<std::string> jobs;
    for (std::int64_t first = 0; first < sweep.trials(); first += mostTasks) {
        const Path script = sweep.folder() / (jobs.empty() ? "job.sh" : concat("job-", jobs.size() + 1, ".sh"));
        replaceFile(sweep.toWrite(script), arrayFrom(first, sweep, program));
        std::vector<std::string> arguments = options;
        arguments.insert(arguments.end(), {"--parsable", "--chdir", sweep.folder().string(), script.string()});
        const ProcessOutcome outcome = runProcess("sbatch", arguments);
        if (outcome.status != 0)
            throw Error(jobs.empty() ? ""
                                     : concat("The first ", counted(first, "trial"), " are queued as ",
                                              listed(jobs, jobs.size()), ". "),
                        "Slurm did not take ", script.string(), ": ", trimmed(outcome.err));
        jobs.emplace_back(trimmed(outcome.out.substr(0, outcome.out.find(';'))));
    }
    return jobs;
}

} // namespace cairn
