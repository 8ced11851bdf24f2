#include "core/platform/stop_signals.h"
#include "core/run/version.h"
#include "widgets/base/banner.h"
#include "widgets/train/train_page.h"
#include "widgets/window/application.h"
#include "widgets/window/main_window.h"
#include "widgets/window/pages.h"

#include <QCommandLineParser>

#include <iostream>

namespace cairn {
namespace {

void declareOptions(QCommandLineParser& parser) {
    parser.setApplicationDescription(
        "Cairn trains small networks, and tells you exactly what is in their checkpoints.\n\nExamples:\n"
        "  cairn houses.csv\n  cairn best.pt latest.pt\n  cairn houses.toml --train --out runs/first --screenshot "
        "first.png --quit");
    parser.addHelpOption();
    parser.addPositionalArgument("FILE", "Experiments, runs, checkpoints, data or lessons to open.", "[FILE...]");
    parser.addOptions({{"version", "Show the versions of Cairn and its libraries."},
                       {"train", "Train the experiment at once."},
                       {"out", "The folder for that run.", "RUN"},
                       {"workspace", "The folder whose runs are listed.", "FOLDER"},
                       {"screenshot", "Save a picture of the window, after any training.", "FILE"},
                       {"quit", "Exit after any training and screenshot."}});
}

/// Carries out --screenshot and --quit once nothing is left to wait for.
void finishWhenIdle(MainWindow& window, const QCommandLineParser& parser) {
    auto* timer = new QTimer(&window);
    QObject::connect(timer, &QTimer::timeout, &window, [&, timer, idle = 0]() mutable {
        Workbench& bench = window.workbench();
        if (Session* session = bench.training().session();
            session && parser.isSet("quit") &&
            bench.training().status().activity == SessionStatus::Activity::WaitingForDisk)
            session->stop(true);
        idle = bench.training().isActive() || bench.isReading() ? 0 : idle + 1;
        if (idle < (parser.isSet("train") ? 3 : 12))
            return;
        timer->stop();
        QString problem = bench.pages()->trainPage().banner().error();
        if (parser.isSet("screenshot") && !window.grab().save(parser.value("screenshot")))
            problem = "The screenshot could not be saved as " + parser.value("screenshot") + '.';
        if (!problem.isEmpty())
            std::cerr << "error: " << problem.toStdString() << '\n';
        if (parser.isSet("quit"))
            QApplication::exit(problem.isEmpty() ? 0 : 2);
    });
    timer->start(100);
}

int run(int argc, char** argv) {
    const StopSignals stopSignals;
    QCommandLineParser parser;
    declareOptions(parser);
    // Help and the version need no display.
    if (const bool isValid = parser.parse({argv, argv + argc});
        !isValid || parser.isSet("help") || parser.isSet("version")) {
        const QCoreApplication plain(argc, argv);
        (isValid ? std::cout : std::cerr) << (!isValid               ? "error: " + parser.errorText().toStdString()
                                              : parser.isSet("help") ? parser.helpText().toStdString()
                                                                     : versionText())
                                          << '\n';
        return isValid ? 0 : 2;
    }
    const Application application(argc, argv);

    MainWindow window(parser.value("workspace").toStdString());
    window.show();
    const std::stop_callback onSignal(stopSignals.token(), [&] {
        QMetaObject::invokeMethod(&window, [&] { QApplication::exit(stopSignals.exitStatus()); }, Qt::QueuedConnection);
    });
    std::vector<Path> files;
    for (const QString& file : parser.positionalArguments())
        files.emplace_back(file.toStdString());
    window.workbench().openAll(files);
    if (parser.isSet("train") && window.workbench().pages()->trainPage().banner().error().isEmpty()) {
        window.workbench().pages()->trainPage().setPace(0);
        window.workbench().train(false, parser.value("out").toStdString());
    }
    if (parser.isSet("screenshot") || parser.isSet("quit"))
        finishWhenIdle(window, parser);
    return QApplication::exec();
}

} // namespace
} // namespace cairn

int main(int argc, char** argv) {
    return cairn::run(argc, argv);
}
