#include "core/experiment/suggestions.h"
#include "tests/support/fixtures.h"

using namespace cairn;

class SuggestionsTest : public QObject {
    Q_OBJECT

    static Experiment tuned(const std::string& source) {
        return {.seed = 7,
                .network = "Flatten, Linear(?, ?)",
                .data = {.source = source, .target = "kind", .task = Task::Classification, .ignore = {"id", "size"}},
                .recipe = {.optimizer = "SGD(lr=0.1)", .loss = "CrossEntropyLoss", .threads = 3},
                .epochs = 5,
                .monitor = Monitor::Accuracy};
    }

private slots:
    void dataOfTheSameKindKeepsTheNetworkAndTheRecipe() {
        const Experiment expected{.seed = 7,
                                  .network = "Flatten, Linear(?, ?)",
                                  .data = {.source = "builtin:circles"},
                                  .recipe = {.optimizer = "SGD(lr=0.1)"},
                                  .epochs = 5};
        QCOMPARE(withNewData(tuned("builtin:moons"), "builtin:circles"), expected);
    }

    void imagesStartWithACnnAndFewEpochs() {
        const test::Scratch scratch;
        std::filesystem::create_directory(scratch.path("photos"));
        for (const std::string& source : {std::string("builtin:shapes"), scratch.path("photos").string()}) {
            const Experiment found = withNewData(tuned("builtin:moons"), source);
            QVERIFY(found.network.starts_with("conv1: Conv2d(?, 32, 3"));
            QCOMPARE(found, (Experiment{.network = found.network, .data = {.source = source}, .epochs = 10}));
        }
    }

    void aTableAfterImagesStartsAfresh() {
        const test::Scratch scratch;
        const std::string table = scratch.write("a \"b\".csv", "x,y\n1,2\n");
        const Experiment expected{
            .network = "Linear(?, 128)\nReLU\nLinear(?, ?)", .data = {.source = table}, .epochs = 40};
        QCOMPARE(withNewData(tuned("builtin:shapes"), table), expected);
    }

    void aNewTargetUnsettlesWhatTheOldOneSettled() {
        Experiment before = tuned("builtin:moons");
        before.data.copiesTogether = true;
        Experiment expected = before;
        expected.data = {.source = "builtin:moons", .target = "size", .ignore = {"id"}};
        expected.recipe.loss.clear();
        QCOMPARE(withNewTarget(before, "size"), expected);
    }

    void aSplitGoesOnlyIfItFollowsEitherTarget() {
        const auto splitAfter = [](std::string_view rule) {
            Experiment experiment;
            experiment.data.splitBy = SplitRule::parse(rule).value();
            return withNewTarget(experiment, "size").data.splitBy;
        };
        QCOMPARE(splitAfter("class"), SplitRule());
        QCOMPARE(splitAfter("group:size"), SplitRule());
        QCOMPARE(splitAfter("group:patient").text(), "group:patient");
        QCOMPARE(splitAfter("random").text(), "random");
    }

    void onlyATableOfTheUsersGetsATarget() {
        const test::Scratch scratch;
        const std::string table = scratch.write("homes.csv", "area,price,rooms\n50,1.5,2\n80,2.5,3\n65,2.1,2\n");
        const auto targetFor = [](const DataSpec& spec) { return suggestTarget(spec, readSource(spec)); };
        QCOMPARE(targetFor({.source = table}), "price");
        QCOMPARE(targetFor({.source = table, .target = "rooms"}), "rooms");
        QCOMPARE(targetFor({.source = "builtin:moons"}), "");
        QCOMPARE(targetFor({.source = "builtin:shapes"}), "");
    }
};

CAIRN_TEST_SUITE(experiment_suggestions_test, SuggestionsTest, QCoreApplication)
#include "suggestions_test.moc"
