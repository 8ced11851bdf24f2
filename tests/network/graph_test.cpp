#include "core/base/lists.h"
#include "core/matching/guess.h"
#include "core/matching/head.h"
#include "core/matching/repair.h"
#include "core/network/differences.h"
#include "core/network/notation/editing.h"
#include "core/network/operations/catalog.h"
#include "core/network/outline.h"
#include "core/train/inference.h"
#include "tests/support/fixtures.h"

using namespace cairn;

/// What the rest of Cairn reads from a network's graph and from the catalogue.
class GraphTest : public QObject {
    Q_OBJECT

    static std::string differences(const std::string& stored, const std::string& chosen) {
        return joined(computesDifferently(Network(stored), Network(chosen)), " ");
    }

private slots:
    void wiringMakesANetwork() {
        QCOMPARE(differences("Residual(Linear(?, 16), after=ReLU)", "Residual(Linear(?, 16), ReLU)"),
                 "The file was trained with Linear, Add and ReLU, but this network has Linear, ReLU and Add.");
        QCOMPARE(differences("Residual(Linear(?, 4), Linear(?, 4))", "Linear(?, 4), Residual(Linear(?, 4))"),
                 "Here the Add in layer 1 reads layer 1.0 and layer 0, but as the file was trained it reads layer 1.0 "
                 "and the input.");
        VERIFY_CONTAINS(differences("Residual(Linear(?, 4), Tanh)", "Residual(Linear(?, 4), shortcut=Tanh)"),
                        "Here layer 0.1 reads the input");
        VERIFY_CONTAINS(differences("GroupNorm(2, 8)", "GroupNorm(4, 8)"), "is GroupNorm(4), but");
        VERIFY_CONTAINS(differences("MaxPool2d(2), Residual(ReLU)", "ReLU, Residual(MaxPool2d(2))"), "is ReLU");
    }

    void namesAndNestingDoNot() {
        QCOMPARE(
            differences("Residual(Linear(?, 16), after=ReLU)", "block: Residual(fc: Linear(?, 16)), Dropout, ReLU"),
            "");
        QCOMPARE(differences(
                     "Conv2d(?, 4, 3, padding='same'), MaxPool2d(2), Dropout, ReLU, BatchNorm2d(?), Flatten, Softmax",
                     "Sequential(Conv2d(?, 4, 3, padding=1), ReLU), MaxPool2d(2), BatchNorm2d(?, momentum=0.3), "
                     "Flatten, Softmax(dim=1)"),
                 "");
    }

    void theLossFollowsTheLastOperation() {
        const auto lossOf = [](const std::string& last, std::int64_t classes) {
            return makeObjective(concat("Linear(?, ", classes == 2 ? 1 : classes, "), ", last), "", {5}, classes)
                .loss.text;
        };
        QCOMPARE(lossOf("Residual(Linear(?, ?), Softmax)", 3), "CrossEntropyLoss");
        QCOMPARE(lossOf("Residual(Linear(?, ?), shortcut=LogSoftmax)", 3), "CrossEntropyLoss");
        QCOMPARE(lossOf("Residual(Linear(?, ?), after=Softmax), Identity", 3), "NLLLoss");
        QCOMPARE(lossOf("Residual(Linear(?, 1), Sigmoid)", 2), "BCEWithLogitsLoss");
        QCOMPARE(reachOf(Network("Linear(?, 1), Residual(Linear(?, 1), Sigmoid)")), Bounds());
        VERIFY_FAILS_WITH(
            makeObjective("Linear(?, 3), Residual(Softmax)", "NLLLoss", std::array{FieldType{"x", {5}}}, 3),
            "ends in LogSoftmax or Softmax");
    }

    void aStoredRunKeepsItsLossAndGivesProbabilities() {
        const Objective stored =
            storedObjective("Linear(?, 3), Residual(Softmax)", "NLLLoss", std::array{FieldType{"x", {5}}}, 3);
        QCOMPARE(stored.loss.kind, Loss::Kind::LogOfProbability);
        QCOMPARE(stored.loss.probabilities(std::vector{1.5F, -0.25F, 0.5F}), (std::vector{0.75F, 0.0F, 0.25F}));
        VERIFY_FAILS_WITH(requireLearnable(stored), "ends in LogSoftmax or Softmax");
    }

    void onlyAHeadThatEndsTheGraphIsReordered() {
        const auto reorder = [](const std::string& text) {
            const Network network(text, {3}, 3);
            const StateDict state = initialWeights(network, 1);
            return findArray(withHeadRows(network, state, state, std::vector<std::int64_t>{2, 1, 0}),
                             headKeys(network)[1])
                       ->floats()[0] == findArray(state, headKeys(network)[1])->floats()[2];
        };
        QVERIFY(reorder("Residual(Linear(?, 3), after=Linear(?, ?)), Softmax"));
        VERIFY_FAILS_WITH(reorder("Residual(Linear(?, ?))"), "cannot be reordered");
        VERIFY_FAILS_WITH(reorder("Linear(?, ?), Residual(Tanh), GroupNorm(1, ?)"), "cannot be reordered");
    }

    void modulesFollowTheCalls() {
        const Network network("Residual(Linear(?, 4), after=PReLU, shortcut=Linear(?, 4))", {3});
        QCOMPARE(joined(mapped(network.entries(), &Entry::key), " "),
                 "0.0.weight 0.0.bias 0.2.weight 0.2.bias 0.1.weight");
        QCOMPARE(mapped(Network(network.text()).entries(), &Entry::key), mapped(network.entries(), &Entry::key));
        QCOMPARE(network.calls()[0].children[1].keyword, "shortcut");
    }

    void theOutlineShowsWhatEachRowReads() {
        const auto rows = mapped(outlineOf(Network("Tanh, Residual(Residual(ReLU), shortcut=GELU, after=SiLU)")),
                                 [](const OutlineRow& row) {
                                     return concat(row.layer, std::string(row.depth + 1, ' '), row.text,
                                                   row.sources.empty() ? "" : " < ", joined(row.sources));
                                 });
        QCOMPARE(joined(rows, "\n"), "0 Tanh\n1 Residual\n2  Residual\n3   ReLU\n"
                                     "2   Add < layer 1.0.0 (ReLU), layer 0 (Tanh)\n4  GELU < layer 0 (Tanh)\n"
                                     "1  Add < the Add in layer 1.0, layer 1.1 (GELU)\n5  SiLU");
    }

    void aRowIsAllThatARepairAndTheMenuNeed() {
        const std::vector<std::vector<std::string_view>> menu = layerExamples();
        for (const OperationKind* kind : layerKinds()) {
            QVERIFY(
                std::ranges::any_of(menu, [&](auto& group) { return std::ranges::count(group, kind->example) == 1; }));
            if (kind->sizes.empty())
                continue;
            const bool onImages = Network(kind->example).output().size() == 3;
            const auto withWidth = [&](int width) {
                return onImages ? Network(concat("Conv2d(?, ", width, ", 1), ", kind->example, ", Conv2d(?, 2, 1)"),
                                          {3, 5, 5})
                                : Network(concat("Linear(?, ", width, "), ", kind->example, ", Linear(?, 2)"), {3});
            };
            const StateDict file = initialWeights(withWidth(24), 1);
            QCOMPARE(proposeRepairs(file, withWidth(16)).at(0).network, withWidth(24).text());
            QVERIFY2(matchKeys(file, Network(guessNetworks(file)[0].text)).matches(), kind->name.data());
        }
    }

    void editsFindTheirLayerInsideContainers() {
        const std::string text = "Linear(?, 4), Residual(Tanh, ReLU), Mistyped";
        const auto flat = [](const EditedNetwork& edited) {
            return concat(joined(mapped(parseCalls(edited.text), formatCall)), " @", edited.layer);
        };
        QCOMPARE(flat(withLayerAdded(text, 2, "GELU")), "Linear(?, 4), Residual(Tanh, GELU, ReLU), Mistyped @3");
        QCOMPARE(flat(withLayerAdded(text, -1, "GELU")), "Linear(?, 4), Residual(Tanh, ReLU), Mistyped, GELU @5");
        QCOMPARE(flat(withLayerMoved(text, 0, 1)), "Residual(Tanh, ReLU), Linear(?, 4), Mistyped @3");
        QCOMPARE(flat(withLayerMoved(text, 2, -1)), "Linear(?, 4), Residual(Tanh, ReLU), Mistyped @2");
        QCOMPARE(flat(withLayerRemoved(text, 3)), "Linear(?, 4), Residual(Tanh), Mistyped @2");
        QCOMPARE(flat(withLayerRemoved("Net((0): ReLU(), (1): Tanh())", 0)), "Tanh @0");
    }
};

CAIRN_TEST_SUITE(network_graph_test, GraphTest, QCoreApplication)
#include "graph_test.moc"
