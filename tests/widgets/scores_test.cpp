#include "core/run/storage/run_checkpoint.h"
#include "core/run/sweep/queue.h"
#include "tests/widgets/user.h"
#include "widgets/plots/plot.h"

#include <random>

using namespace cairn;
using test::User;

namespace {

/// A table with this header, whose rows are made from their number and a draw from a bell curve.
std::string tableOf(const std::string& header, int rows,
                    const std::function<std::string(int, const std::function<double()>&)>& make) {
    std::mt19937 engine(rows);
    std::normal_distribution bell;
    std::string table = header + '\n';
    for (int row = 0; row < rows; ++row)
        table += make(row, [&] { return bell(engine); }) + '\n';
    return table;
}

} // namespace

class ScoresTest : public QObject {
    Q_OBJECT

private slots:
    void showsTheSplitAndChangesItInOneClick() {
        const User user;
        user.drop(user.scratch().write(
            "visits.csv", tableOf("patient_id,pulse,weight,outcome", 400, [](int row, const auto& draw) {
                return concat(row / 8, ',', draw(), ',', draw(), ',', row / 8 % 3 ? "well" : "ill");
            })));
        user.see("Split by 'patient_id', whose 50 values share 400 rows");
        user.see("marks subjects");
        user.click("At random");
        user.see("share their 'patient_id' with a fit row");
        user.click("Weigh the classes equally");
        VERIFY_CONTAINS(user.bench().draft().experiment().recipe.loss, "CrossEntropyLoss(weight=[");
        user.press(QKeySequence("Ctrl+R"));
        user.see("finished");
        user.see("share their 'patient_id' with a fit row");
        user.see("always 'well' gets");
        user.openTab("Data");
        user.click("Automatic");
        user.see("the rows of each stay together");
    }

    void asksAboutALeakAndNamesOneThatIsKept() {
        User user;
        user.drop(user.scratch().write(
            "bikes.csv", tableOf("casual,registered,wind,target", 200, [](int row, const auto& draw) {
                return concat(row * 37 % 101, ',', row * 53 % 173, ',', draw(), ',', row * 37 % 101 + row * 53 % 173);
            })));
        user.see("gives the target away");
        user.press(QKeySequence("Ctrl+R"));
        user.click("Leave out 'casual'");
        user.click("Leave out 'registered'");
        user.click("Train");
        user.see("finished");
        user.see("a constant gets");
        for (const char* page : {"Train", "Evaluate"}) {
            user.openTab(page);
            user.see("Leak: A sum of");
        }
        user.press(QKeySequence("Ctrl+R"));
        user.see("bikes-2");
        user.waitForRun();

        user.restart();
        user.drop(user.scratch().path("bikes.csv"));
        user.see("gives the target away");
        user.press(QKeySequence("Ctrl+R"));
        user.see("Leave out 'casual'");
        user.click("Train");
        user.see("bikes-3");
        user.waitForRun();
        QCOMPARE(loadExperiment(user.workspace() / "bikes-3/experiment.toml").data.ignore.size(), 2);
        QVERIFY(!user.sees("Leak"));
    }

    void storesADraggedThresholdAndPredictsByIt() {
        const User user;
        user.drop(user.scratch().write("payments.csv", tableOf("amount,hour,label", 3000, [](int, const auto& draw) {
                                           const double amount = draw();
                                           return concat(amount, ',', draw(), ',',
                                                         amount + 2 * draw() > 3.9 ? "fraud" : "ok");
                                       })));
        user.see("2 classes");
        user.press(QKeySequence("Ctrl+R"));
        user.see("finished");
        user.see("is no better than a constant: always saying 'ok'");
        user.openTab("Evaluate");
        user.see("By AUC, the network beats a constant");
        user.openTab("Curves");
        user.see("It finds 0 of");
        auto* plot = user.find<Plot>("Precision and recall by threshold");
        QWidget* canvas = plot->childAt(plot->placeOf(0.5, 0.5));
        QTest::mousePress(canvas, Qt::LeftButton, {}, plot->placeOf(0.5, 0.5));
        QTest::mouseMove(canvas, plot->placeOf(0.06, 0.5));
        QVERIFY(!user.sees("It finds 0 of"));
        QTest::mouseRelease(canvas, Qt::LeftButton, {}, plot->placeOf(0.06, 0.5));
        user.see("It says 'fraud' where");
        QEvent leave(QEvent::Leave);
        QCoreApplication::sendEvent(plot, &leave);
        user.photograph("curves");
        const Path best = user.workspace() / "payments/best.pt";
        const std::optional<Threshold> stored = loadRunCheckpoint(best).threshold;
        QVERIFY(stored && stored->label == 0 && std::abs(stored->probability - 0.06) < 0.01);

        user.openTab("Predict");
        user.type("amount", "1.8");
        user.see("Predicted label, fraud");
        user.type("amount", "500");
        user.see("lies far outside");
        user.click("Predict a file…");
        user.pick("A table");
        user.answerFileDialog(user.scratch().write("new.csv", "amount,hour\n1,\n2,\n"));
        user.see("no value at all for 'hour'");
        user.click("Fill it in");
        user.see("2 in 'hour'");
        user.openTab("Curves");
        user.click("Reset");
        user.waitUntil([&] { return !loadRunCheckpoint(best).threshold; }, "the threshold to go");
    }

    void callsTiesInASweep() {
        const User user;
        const Experiment base{.network = "Linear(?, ?)", .data = {.source = "builtin:moons"}};
        const std::vector<std::string> rates{"train.optimizer=SGD(lr=0.1)", "train.optimizer=SGD(lr=0.1001)",
                                             "train.optimizer=SGD(lr=1e-6)"};
        trainAllTrials(Sweep::create(base, {rates, 4}, user.workspace() / "rates"), 1);
        user.clickItem("Runs", "rates");
        user.see("1 other setting cannot be told from the first");
    }

    void saysWhatLimitsARunOfFormat1() {
        const User user;
        std::filesystem::copy(test::sourceFile("tests/fixtures/format-1"), user.scratch().path("kept"),
                              std::filesystem::copy_options::recursive);
        user.drop(user.scratch().path("kept/table"));
        user.see("share their 'patient_id' with a fit row");
    }
};

CAIRN_TEST_SUITE(widgets_scores_test, ScoresTest, QApplication)
#include "scores_test.moc"
