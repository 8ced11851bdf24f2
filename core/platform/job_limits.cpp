#include "core/platform/job_limits.h"

#include "core/base/text.h"

#include <algorithm>
#include <fstream>
#include <map>
#include <sys/resource.h>

namespace cairn {
namespace {

/// Without a limit, a file is absent, or says "max" or -1.
void tighten(JobLimits& limits, const Path& group) {
    for (const char* file : {"memory.max", "memory.limit_in_bytes"})
        if (double bytes = 0; std::ifstream(group / file) >> bytes && bytes > 0)
            limits.bytes = std::min(limits.bytes, bytes);
    double quota = 0;
    double period = 0;
    if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
        std::ifstream(group / "cpu.cfs_quota_us") >> quota;
        std::ifstream(group / "cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0)
        limits.cores = std::min(limits.cores, quota / period);
}

/// The process's group in each hierarchy, by its controllers, such as "cpu,cpuacct". That of version 2 names none.
std::map<std::string, Path> ownGroups(const Path& root) {
    std::map<std::string, Path> groups;
    std::ifstream lines(root / "proc/self/cgroup");
    for (std::string number, controllers, group;
         std::getline(lines, number, ':') && std::getline(lines, controllers, ':') && std::getline(lines, group);)
        groups[controllers] = group;
    return groups;
}

/// A field of mountinfo, which has such as \040 for a space.
Path unescaped(std::string field) {
    for (std::size_t at = 0; (at = field.find('\\', at)) != std::string::npos; ++at)
        field.replace(at, 4, 1, static_cast<char>(std::stoi(field.substr(at + 1, 3), nullptr, 8)));
    return field;
}

} // namespace

JobLimits readJobLimits(const Path& root) {
    JobLimits limits;
    const std::map<std::string, Path> groups = ownGroups(root);
    std::ifstream mounts(root / "proc/self/mountinfo");
    for (std::string line; std::getline(mounts, line);) {
        std::string skipped, top, mountPoint, type, options; // NOLINT(readability-isolate-declaration)
        std::istringstream(line) >> skipped >> skipped >> skipped >> top >> mountPoint;
        std::istringstream(line.substr(line.find(" - ") + 1)) >> skipped >> type >> skipped >> options;
        for (const auto& [controllers, group] : groups) {
            if (controllers.empty()
                    ? type != "cgroup2"
                    : type != "cgroup" || concat(options, ',').find(concat(',', controllers, ',')) == std::string::npos)
                continue;
            // A container mounts only its own branch, whose top is then all that it sees of the ancestors.
            Path folder = root / unescaped(mountPoint).relative_path();
            tighten(limits, folder);
            for (const Path& step : group.lexically_relative(unescaped(top))) {
                if (step == "..")
                    break;
                tighten(limits, folder /= step);
            }
        }
    }
    return limits;
}

void allowAllOpenFiles() {
    if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        ::setrlimit(RLIMIT_NOFILE, &files);
    }
}

} // namespace cairn
