#include "core/platform/job_limits.h"
#include "tests/support/fixtures.h"

using namespace cairn;

namespace {

JobLimits limitsIn(const std::map<Path, std::string>& files) {
    const test::Scratch scratch;
    for (const auto& [name, text] : files) {
        std::filesystem::create_directories(scratch.path(name).parent_path());
        scratch.write(name, text + '\n');
    }
    return readJobLimits(scratch.path());
}

} // namespace

class JobLimitsTest : public QObject {
    Q_OBJECT
private slots:
    void theTightestAncestorCountsInVersion2() {
        const JobLimits limits =
            limitsIn({{"proc/self/cgroup", "0::/slurm/job_7/step_0"},
                      {"proc/self/mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                                              "30 22 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw"},
                      {"sys/fs/cgroup/slurm/memory.max", "9000"},
                      {"sys/fs/cgroup/slurm/cpu.max", "250000 100000"},
                      {"sys/fs/cgroup/slurm/job_7/memory.max", "4000"},
                      {"sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max"},
                      {"sys/fs/cgroup/slurm/job_7/step_0/cpu.max", "max 100000"},
                      {"sys/fs/cgroup/slurm/job_8/memory.max", "10"}});
        QCOMPARE(limits.bytes, 4000);
        QCOMPARE(limits.cores, 2.5);
    }

    void eachControllerHasItsOwnGroupInVersion1() {
        const JobLimits limits =
            limitsIn({{"proc/self/cgroup", "5:cpuset:/other\n4:memory:/slurm/job_7\n2:cpu,cpuacct:/batch\n0::/"},
                      {"proc/self/mountinfo", "31 30 0:27 / /groups/my\\040memory rw - cgroup cgroup rw,memory\n"
                                              "32 30 0:28 / /groups/cpu rw - cgroup cgroup rw,cpu,cpuacct"},
                      {"groups/my memory/memory.limit_in_bytes", "9223372036854771712"},
                      {"groups/my memory/slurm/job_7/memory.limit_in_bytes", "5000"},
                      {"groups/my memory/batch/memory.limit_in_bytes", "10"},
                      {"groups/cpu/cpu.cfs_quota_us", "-1"},
                      {"groups/cpu/cpu.cfs_period_us", "100000"},
                      {"groups/cpu/batch/cpu.cfs_quota_us", "150000"},
                      {"groups/cpu/batch/cpu.cfs_period_us", "50000"}});
        QCOMPARE(limits.bytes, 5000);
        QCOMPARE(limits.cores, 3);
    }

    void aContainerMountsOnlyItsOwnBranch() {
        const JobLimits limits = limitsIn(
            {{"proc/self/cgroup", "4:memory:/docker/abc/inner"},
             {"proc/self/mountinfo", "31 30 0:27 /docker/abc /sys/fs/cgroup/memory ro - cgroup none rw,memory"},
             {"sys/fs/cgroup/memory/memory.limit_in_bytes", "7000"},
             {"sys/fs/cgroup/memory/inner/memory.limit_in_bytes", "6000"}});
        QCOMPARE(limits.bytes, 6000);
        QVERIFY(std::isinf(limits.cores));
    }

    void noGroupsAreNoLimit() { QVERIFY(std::isinf(limitsIn({}).bytes)); }
};

CAIRN_TEST_SUITE(base_job_limits_test, JobLimitsTest, QCoreApplication)
#include "job_limits_test.moc"
