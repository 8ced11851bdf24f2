#include "core/base/lists.h"
#include "core/run/library/path_kind.h"
#include "core/run/library/workspace.h"
#include "core/run/logs/foreign_log.h"
#include "tests/support/fixtures.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace cairn;

class LogTest : public QObject {
    Q_OBJECT

    static QJsonObject tensorBoard(const char* task, const Path& folder) {
        const auto outcome = runProcess(test::sourceFile(".deps/tensorboard/bin/python"),
                                        {test::sourceFile("tests/run/tensorboard_oracle.py"), task, folder});
        if (outcome.status != 0)
            throw Error("TensorBoard failed: ", outcome.err);
        return QJsonDocument::fromJson(outcome.out.c_str()).object();
    }

private slots:
    void followsRealEventFilesByteByByte() {
        const test::Scratch scratch;
        tensorBoard("write", scratch.path("real"));
        ForeignLog log(scratch.path("copy"));
        for (const auto& entry : std::filesystem::directory_iterator(scratch.path("real"))) {
            const std::string bytes = readFile(entry.path());
            for (std::size_t length = 0; length < bytes.size() + 1000; length += length < 300 ? 1 : 997) {
                scratch.write("copy" / entry.path().filename(), bytes.substr(0, length));
                log.update();
            }
        }
        QVERIFY(log.problems().empty());
        QCOMPARE(log.series().at("Loss/train").values.size(), 3000);
        QCOMPARE(log.series().at("Loss/train").values[3], 0.25);
        QCOMPARE(log.best()->tag, "Loss/val");
        QCOMPARE(log.best()->step, 1000);
        scratch.write("copy/events.out.tfevents.9", std::string(100, 'x'));
        QVERIFY(log.update());
        QCOMPARE(log.problems().size(), 1);
    }

    void followsACsvThatGainsAColumn() {
        const test::Scratch scratch;
        ForeignLog log(scratch.path());
        scratch.write("metrics.csv", "epoch,loss\r\n0,0.5\r\n");
        log.update();
        scratch.write("metrics.csv", "epoch,loss,val_acc\r\n0,0.5,\r\n1,0.4,0.9\r\n2,0.3,0.8\r\n");
        log.update();
        QCOMPARE(log.series().at("loss").values, (std::vector{0.5, 0.4, 0.3}));
        QCOMPARE(log.best()->value, 0.9);
    }

    void readsEventsAsTensorBoardDoes() {
        const test::Scratch scratch;
        tensorBoard("layouts", scratch.path());
        const QJsonObject shown = tensorBoard("show", scratch.path());
        const QJsonObject purged = tensorBoard("read", scratch.path("cut"));
        Workspace workspace(scratch.path());
        workspace.refresh();
        QCOMPARE(workspace.summaries().size(), 7);
        QCOMPARE(identifyPath(scratch.path()).kind, PathKind::FolderOfRuns);
        QCOMPARE(identifyPath(scratch.path("keras/train")).path, scratch.path("keras"));
        qsizetype compared = 0;
        for (const RunSummary& found : workspace.summaries()) {
            QCOMPARE(identifyPath(found.path).kind, PathKind::ForeignLog);
            ForeignLog log(found.path);
            log.update();
            QCOMPARE(log.best().value().value, 0.25);
            QCOMPARE(log.best().value().step, 3);
            const std::string run = found.path.filename();
            for (const auto& [tag, series] : log.series()) {
                // Only TensorBoard's Python reader heeds a purge at once; its server waits for the series' next point.
                const QJsonValue theirs = run == "cut" ? purged[tag.c_str()] : shown[concat(run, '/', tag).c_str()];
                const auto numbers = [&](const char* key) {
                    return mapped(theirs[key].toArray(), [](const QJsonValue& number) { return number.toDouble(); });
                };
                QCOMPARE(series.steps, numbers("steps"));
                QCOMPARE(series.values, numbers("values"));
                ++compared;
            }
        }
        QCOMPARE(compared, shown.size());
    }

    void findsTheBestOfACsv_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<double>("step");
        const auto row = [](const char* name, const char* text, double step) { QTest::newRow(name) << text << step; };
        row("a test", "epoch,step,test_loss,val_loss\n0,4,,0.5\n1,9,,0.25\n2,14,,0.3\n1,9,0.1,\n", 9);
        row("other words", "epoch,eval/test_loss,interval_loss,val_aux_loss,val_loss_step,valLoss\n1,0,0,0,0,0.25\n",
            1);
        row("resumed", "epoch,val_loss\n1,0.5\n2,0.1\n3,0.1\nval_loss,epoch\n0.25,2\n", 2);
        row("the last epoch again", "epoch,val_loss\n1,0.5\n2,0.1\n2,0.25\n", 2);
        row("not validated again", "epoch,step,loss,val_loss\n0,4,1,0.25\n1,9,1,0.1\n2,14,1,0.1\n1,5,1,\n", 4);
        row("rows of one epoch", "epoch,val_loss\n1,0.5\n1,0.4\n2,0.25\n2,0.3\n", 2);
        row("steps of one epoch", "epoch,step,val_loss\n0,0,0.5\n0,1,0.25\n1,0,0.4\n1,1,0.3\n", 1);
        row("phases", "epoch,phase,loss\n1,train,0.1\n1,val,0.25\n1,test,0.1\n", 1);
        row("a spreadsheet", "\uFEFFMy run\r\nepoch;val_loss\r\n-;nats\r\n7;0,25\r\n8;nan\r\nTotal;0,1\r\n", 7);
        row("only accuracy", "epoch,test_loss,val_top5_acc,val_accuracy_1\n1,0.1,0.9,0.25\n", 1);
    }

    void findsTheBestOfACsv() {
        QFETCH(QString, text);
        QFETCH(double, step);
        const test::Scratch scratch;
        ForeignLog log(scratch.path());
        for (std::size_t length = 0; length <= text.toStdString().size(); ++length) {
            scratch.write("metrics.csv", text.toStdString().substr(0, length));
            log.update();
        }
        QVERIFY(log.problems().empty());
        QCOMPARE(log.best().value().value, 0.25);
        QCOMPARE(log.best().value().step, step);
    }

    void keepsTheSeriesOfTwoFilesApart() {
        const test::Scratch scratch;
        ForeignLog log(scratch.path());
        scratch.write("test_log.csv", "epoch,loss\n1,0.1\n");
        log.update();
        QVERIFY(!log.best());
        scratch.write("val_log.csv", "epoch,loss\n1,0.25\n");
        log.update();
        QCOMPARE(log.best().value().tag, "val_log/loss");
        QCOMPARE(log.series().at("test_log/loss").values, std::vector{0.1});
    }
};

CAIRN_TEST_SUITE(run_log_test, LogTest, QCoreApplication)
#include "log_test.moc"
