#include "core/run/training/verify.h"
#include "tests/widgets/user.h"
#include "widgets/plots/plot.h"
#include "widgets/window/pages.h"

#include <QImage>
#include <QSignalSpy>

using namespace cairn;
using test::User;
namespace fs = std::filesystem;

namespace {

void drawImage(const Path& file, int shade) {
    fs::create_directories(file.parent_path());
    QImage image(4, 4, QImage::Format_Grayscale8);
    image.fill(shade);
    image.save(QString::fromStdString(file));
}

/// Opens an experiment on the folders fit and held, each with two classes of ten images.
void openImages(const User& user) {
    for (int shade = 0; shade < 40; ++shade)
        drawImage(user.scratch().path(concat(shade < 20 ? "fit/" : "held/", shade % 2, "/deep/", shade, ".png")),
                  shade);
    user.drop(user.scratch().write("images.toml", "network = 'Flatten, Linear(?, ?)'\n[data]\nsource = 'fit'\n"
                                                  "validation = 'held'\n[train]\nepochs = 2\n"));
    user.waitUntil([&] { return user.bench().draft().dataIsCurrent() && !user.bench().draft().isDemo(); }, "images");
}

std::string fingerprintOfNewRun(const User& user, const std::string& name) {
    user.click("Train");
    user.waitUntil([&] { return fs::exists(user.workspace() / name) && !user.bench().training().isActive(); }, "a run");
    return openRun(user.workspace() / name).record.fingerprint;
}

} // namespace

class NothingLostTest : public QObject {
    Q_OBJECT
private slots:
    void eachRunTrainsOnTheImagesAsTheyAre() {
        const User user;
        openImages(user);
        const std::string first = fingerprintOfNewRun(user, "fit");
        QCOMPARE(fingerprintOfNewRun(user, "fit-2"), first);

        drawImage(user.scratch().path("fit/0/deep/more.png"), 200);
        const std::string added = fingerprintOfNewRun(user, "fit-3");
        QVERIFY(added != first);
        user.waitUntil([&] { return user.bench().draft().data().source->main.rows() == 21; }, "the new image");

        const Path replaced = user.scratch().path("held/1/deep/21.png");
        const fs::file_time_type time = fs::last_write_time(replaced);
        drawImage(replaced, 22);
        fs::last_write_time(replaced, time);
        QVERIFY(fingerprintOfNewRun(user, "fit-4") != added);
    }

    void comingBackToTheWindowRereadsChangedData() {
        const User user;
        openImages(user);
        fs::remove(user.scratch().path("fit/0/deep/0.png"));
        emit qGuiApp->applicationStateChanged(Qt::ApplicationActive);
        user.waitUntil([&] { return user.bench().draft().data().source->main.rows() == 19; }, "one image fewer");
    }

    void aFigureIsNotSavedOverTheData() {
        const User user;
        openImages(user);
        fingerprintOfNewRun(user, "fit");
        auto* plot = user.find<Plot>("Training curves");
        VERIFY_FAILS_WITH(plot->save(user.scratch().path("fit/0/deep/0.png")), "would be lost");
        user.bench().draft().useData("builtin:moons");
        user.waitUntil([&] { return user.bench().draft().dataIsCurrent(); }, "other data");
        VERIFY_FAILS_WITH(plot->save(user.scratch().path("held/0/deep/20.png")), "own data");
        for (int times = 0; times < 2; ++times)
            plot->save(user.workspace() / "fit/curves.png");
    }

    void aDeletedRunCanBeSavedElsewhere() {
        const User user;
        user.type("Epochs", "40");
        user.click("Step");
        const Path run = user.workspace() / "listings";
        user.waitUntil([&] { return fs::exists(run / "latest.pt"); }, "a checkpoint");
        user.waitUntil(
            [&] {
                std::error_code stillWritten;
                fs::remove_all(run, stillWritten);
                return !stillWritten;
            },
            "the deletion");
        user.click("Continue");
        user.see("was deleted");
        fs::create_directory(user.scratch().path("spare"));
        user.click("Save elsewhere…");
        user.answerFileDialog(user.scratch().path("spare"));
        user.see("finished");
        Replayer replayer(openRun(user.scratch().path("spare/listings")));
        QCOMPARE(replayer.run().history.size(), 40);
        QVERIFY(verifyRun(replayer).identical);
        QVERIFY(!fs::exists(run));
    }

    void aLibrarysFailureIsOneSentence() {
        Job job;
        QSignalSpy failures(&job, &Job::failed);
        const auto messageFor = [&](const auto& error) {
            job.start({}, [error](const Progress&) -> int { throw error; }, [](int) {});
            return failures.wait() ? failures.last()[0].toString() : QString();
        };
        QCOMPARE(messageFor(std::runtime_error("shapes differ. See above\nException raised from f\nframe #0: g")),
                 "A library that Cairn uses has failed: shapes differ.");
        QVERIFY(messageFor(std::bad_alloc()).startsWith("There is not enough memory"));
    }
};

CAIRN_TEST_SUITE(widgets_nothing_lost_test, NothingLostTest, QApplication)
#include "nothing_lost_test.moc"
