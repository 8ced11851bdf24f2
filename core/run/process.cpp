#include "core/run/process.h"

#include <QProcess>

#include <csignal>

namespace cairn {

ProcessOutcome runProcess(const Path& program, const std::vector<std::string>& arguments, const Progress& progress) {
    QStringList words;
    for (const std::string& argument : arguments)
        words.append(QString::fromStdString(argument));
    QProcess process;
    // A child would inherit the mask by which Cairn routes signals to one thread.
    process.setChildProcessModifier([] {
        sigset_t none;
        ::sigemptyset(&none);
        ::pthread_sigmask(SIG_SETMASK, &none, nullptr);
    });
    process.start(QString::fromStdString(program.string()), words);
    if (!process.waitForStarted())
        return {.err = concat(program.string(), " could not be started. Is it installed, and on PATH?")};
    while (!process.waitForFinished(50) && process.state() != QProcess::NotRunning)
        progress.check();
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            process.readAllStandardOutput().toStdString(), process.readAllStandardError().toStdString()};
}

Path commandLineProgram() {
    return std::filesystem::canonical("/proc/self/exe").parent_path() / "cairn-cli";
}

} // namespace cairn
