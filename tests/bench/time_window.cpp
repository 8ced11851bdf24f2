#include "core/checkpoint/json.h"
#include "core/platform/process.h"
#include "core/run/training/launch.h"
#include "widgets/base/theme.h"
#include "widgets/checkpoints/load_dialog.h"
#include "widgets/lessons/lessons_page.h"
#include "widgets/lessons/playground.h"
#include "widgets/plots/plot.h"
#include "widgets/results/compare_page.h"
#include "widgets/results/evaluate_page.h"
#include "widgets/train/train_page.h"
#include "widgets/window/main_window.h"
#include "widgets/window/pages.h"

#include <QApplication>
#include <QComboBox>
#include <QSlider>
#include <QTabWidget>
#include <QTest>

#include <iostream>
#include <random>

namespace cairn {
namespace {

using Figures = std::vector<std::pair<Value, Value>>;

double secondsFor(const std::function<void()>& work) {
    QElapsedTimer clock;
    clock.start();
    work();
    return static_cast<double>(clock.nsecsElapsed()) / 1e9;
}

void waitUntil(const std::function<bool()>& condition) {
    QTimer wake;
    wake.start(20);
    while (!condition())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

/// The longest that the event loop is kept from a timer while `work` runs.
double longestStall(const std::function<void()>& work) {
    constexpr int period = 10;
    QTimer timer;
    QElapsedTimer sinceLast;
    qint64 longest = 0;
    QObject::connect(&timer, &QTimer::timeout, [&] { longest = std::max(longest, sinceLast.restart() - period); });
    sinceLast.start();
    timer.start(period);
    work();
    return static_cast<double>(longest) / 1000;
}

Figures timeTraining(MainWindow& window, const Experiment& experiment, const Path& out) {
    Workbench& bench = window.workbench();
    bench.draft().change(experiment);
    waitUntil([&] { return bench.draft().dataIsCurrent(); });
    const double stall = longestStall([&] {
        bench.train(false, out);
        waitUntil([&] { return !bench.training().isActive(); });
    });
    return {{"seconds", bench.training().secondsTaken()}, {"stall", stall}};
}

double secondsPerFrame(int curves, int points) {
    std::mt19937 engine(points);
    std::normal_distribution<double> noise(0, 0.01);
    Chart chart{"epoch", "loss"};
    for (int curve = 0; curve < curves; ++curve) {
        auto trace = std::make_shared<Trace>();
        for (int i = 0; i < points; ++i)
            trace->append(i, std::exp(-5.0 * i / points) + 0.01 * curve + noise(engine));
        chart.series.push_back({QString::number(curve), seriesColour(curve), trace});
    }
    Plot plot("plot");
    plot.resize(1000, 600);
    plot.show();
    constexpr int frames = 30;
    const auto draw = [&] {
        for (int frame = 0; frame < frames; ++frame) {
            plot.setChart(chart);
            for (int turn = 0; turn < 3; ++turn)
                QCoreApplication::processEvents();
        }
    };
    draw();
    return secondsFor(draw) / frames;
}

void timeComparing(MainWindow& window, const Path& run, Figures& figures) {
    Pages& pages = *window.workbench().pages();
    ComparePage& page = pages.goCompare();
    int shown = 0;
    QObject::connect(&page, &ComparePage::compared, [&] { ++shown; });
    figures.emplace_back("best against latest", secondsFor([&] {
                             page.compare({run / "best.pt"}, {run / "latest.pt"});
                             waitUntil([&] { return shown == 1; });
                         }));
    constexpr int frames = 40;
    auto* slider = page.findChild<QSlider*>();
    figures.emplace_back("a frame of the epoch slider, dragged back",
                         secondsFor([&] {
                             for (int frame = 1; frame <= frames; ++frame) {
                                 slider->setValue(slider->maximum() - frame * slider->maximum() / (frames + 1));
                                 waitUntil([&] { return shown > frame; });
                             }
                         }) / frames);
    page.disconnect();
}

double secondsToEvaluate(MainWindow& window, const Path& run) {
    EvaluatePage& page = window.workbench().pages()->goEvaluate();
    return secondsFor([&] {
        page.evaluate({run / "best.pt"});
        waitUntil([tabs = page.findChild<QTabWidget*>()] { return tabs->isVisible(); });
    });
}

double secondsPerPlaygroundFrame(MainWindow& window) {
    LessonsPage& page = window.workbench().pages()->goLessons();
    auto* chooser = page.findChild<QComboBox*>();
    emit chooser->activated(chooser->count() - 1);
    int frames = 0;
    bool done = false;
    const QObject listener;
    QObject::connect(page.findChild<Playground*>(), &Playground::frameShown, &listener, [&] { ++frames; });
    QObject::connect(&page, &LessonsPage::stepPerformed, &listener, [&] { done = true; });
    QTest::keyClick(&page, Qt::Key_Right);
    const double seconds = secondsFor([&] { waitUntil([&] { return done; }); });
    return seconds / frames;
}

/// From naming the file to its scored verdict, with the data read beforehand.
Figures timeLoading(MainWindow& window, const Path& experiment, const Path& file) {
    Workbench& bench = window.workbench();
    bench.draft().replace(loadExperiment(experiment));
    waitUntil([&] { return bench.draft().dataIsCurrent(); });
    bench.loadStateDict({});
    auto* dialog = window.findChild<LoadDialog*>();
    Figures figures;
    figures.emplace_back("longest stall", longestStall([&] {
                             figures.emplace_back("verdict", secondsFor([&] {
                                                      dialog->openFile(file);
                                                      waitUntil([tabs = dialog->findChild<QTabWidget*>()] {
                                                          return tabs->currentIndex() > 0;
                                                      });
                                                  }));
                         }));
    return figures;
}

Figures timeWaits(MainWindow& window, const Path& folder) {
    Workbench& bench = window.workbench();
    Figures figures;
    Experiment experiment = bench.draft().experiment();
    experiment.recipe = {};
    figures.emplace_back("longest stall while training table-adam",
                         timeTraining(window, experiment, folder / "short").back().second);
    timeComparing(window, folder / "short", figures);
    figures.emplace_back("evaluate, with intervals and baselines", secondsToEvaluate(window, folder / "short"));
    experiment.epochs = 20'000;
    const Path longer = Session(startRun(experiment, bench.draft().data().dataset, folder / "long")).finish().folder;
    figures.emplace_back("open a run of 20,000 epochs", secondsFor([&] {
                             bench.open(longer);
                             waitUntil([&] { return bench.pages()->currentRun() == longer; });
                         }));
    figures.emplace_back("a frame of the playground", secondsPerPlaygroundFrame(window));
    figures.emplace_back("a frame of 2 curves of a million points", secondsPerFrame(2, 1'000'000));
    figures.emplace_back("a frame of 50 curves of 10,000 points", secondsPerFrame(50, 10'000));

    using Copy = std::filesystem::copy_options;
    createFolders(folder / "many");
    for (int copy = 0; copy < 1000; ++copy)
        std::filesystem::copy(folder / "short", folder / "many" / concat(copy),
                              Copy::recursive | Copy::create_hard_links);
    bench.pages()->goTrain();
    figures.emplace_back("longest stall while listing them", longestStall([&] {
                             figures.emplace_back("list 1,000 runs", secondsFor([&] {
                                                      bench.library().setFolder(folder / "many");
                                                      waitUntil([&] { return bench.library().rowCount() == 1000; });
                                                  }));
                             QTest::qWait(1000);
                         }));
    return figures;
}

} // namespace
} // namespace cairn

/// `time_window train EXP EPOCHS OUT`, `time_window load EXP FILE FOLDER` or `time_window waits FOLDER`: seconds, as
/// JSON, for bench.py.
int main(int argc, char** argv) {
    const std::vector<std::string> words(argv, argv + argc);
    if (qEnvironmentVariableIsEmpty("DISPLAY"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    cairn::MainWindow window(words.back() + "-workspace");
    window.show();
    const cairn::Figures figures =
        words.at(1) == "train"
            ? cairn::timeTraining(window, cairn::loadExperiment(words.at(2), {"train.epochs=" + words.at(3)}),
                                  words.at(4))
        : words.at(1) == "load" ? cairn::timeLoading(window, words.at(2), words.at(3))
                                : cairn::timeWaits(window, words.at(2));
    std::cout << cairn::formatJson(cairn::Value::dict(figures)) << '\n';
}
