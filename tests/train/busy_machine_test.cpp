#include "core/engine/compute_scope.h"
#include "core/engine/fusion/team.h"
#include "core/train/trainer.h"
#include "tests/support/fixtures.h"

#include <bit>
#include <cmath>
#include <thread>

using namespace cairn;
using namespace std::chrono_literals;

namespace {

/// How many of a team's two shares the caller does itself. The second takes `delay`, as if it had lost its core.
int sharesOfCaller(std::chrono::milliseconds delay = 0ms) {
    const ComputeScope scope(2);
    std::array<std::thread::id, 2> workers;
    runTeam(2, [&](int member) {
        std::this_thread::sleep_for(member * delay);
        workers.at(member) = std::this_thread::get_id();
    });
    return static_cast<int>(std::ranges::count(workers, std::this_thread::get_id()));
}

/// These wait, because the machine that runs the test may really be busy.
bool fallsBack() {
    return QTest::qWaitFor([] { return sharesOfCaller(60ms) == 2; }, 10'000);
}

bool sharesTheWork() {
    return QTest::qWaitFor([] { return sharesOfCaller() == 1; }, 30'000);
}

StateDict trainedAfter(bool (*prepare)()) {
    const Shape image{3, 16, 16};
    std::vector<float> inputs(64 * elementCount(image));
    std::ranges::generate(inputs, [angle = 0.F]() mutable { return std::sin(++angle); });
    std::vector<float> targets(64);
    std::ranges::generate(targets, [row = 0]() mutable { return static_cast<float>(row++ % 3); });
    const Samples samples = Samples::of(image, inputs, targets);
    const char* network = "Conv2d(?, 16, 3), BatchNorm2d(?), ReLU, MaxPool2d(2), Flatten, Linear(?, 64), Linear(?, ?)";
    const auto trainer = makeTrainer({makeObjective(network, "", image, 3), {.threads = 2}, 1, samples, samples});
    for (int epoch = 0; epoch < 3; ++epoch) {
        if (!prepare())
            throw std::runtime_error("The team never came into the state that is to be tested.");
        trainer->runEpoch({});
    }
    return trainer->state().model;
}

} // namespace

class BusyMachineTest : public QObject {
    Q_OBJECT
private slots:
    void aTeamThatIsHeldUpIsLeftOutForAWhile() {
        QVERIFY(sharesTheWork());
        QVERIFY(fallsBack());
        QVERIFY(sharesTheWork());
    }

    void denormalsAreTreatedAlikeWhenAlone() {
        const auto halfOfSmallest = [] {
            const ComputeScope scope(2);
            const volatile float smallest = std::numeric_limits<float>::min();
            const volatile float half = smallest / 2;
            return std::bit_cast<std::uint32_t>(float{half});
        };
        QVERIFY(sharesTheWork());
        const std::uint32_t shared = halfOfSmallest();
        QVERIFY(fallsBack());
        QCOMPARE(halfOfSmallest(), shared);
    }

    void workingAloneGivesTheSameBits() { QVERIFY(trainedAfter(fallsBack) == trainedAfter(sharesTheWork)); }
};

CAIRN_TEST_SUITE(train_busy_machine_test, BusyMachineTest, QCoreApplication)
#include "busy_machine_test.moc"
