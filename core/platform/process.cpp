#include "core/platform/process.h"

#include "core/platform/program_folder.h"

#include <QProcess>

#include <csignal>
#include <cstdarg>

#ifdef __SANITIZE_THREAD__
// QProcess lets a child share its parent's memory until it execs, which ThreadSanitizer cannot follow.
extern "C" int __interceptor_clone(int (*)(void*), void*, int, void*, ...);
extern "C" int clone(int (*child)(void*), void* stack, int flags, void* argument, ...) noexcept {
    std::va_list rest;
    va_start(rest, argument);
    int* const descriptor = va_arg(rest, int*);
    va_end(rest);
    return __interceptor_clone(child, stack, flags & ~CLONE_VM, argument, descriptor, nullptr, nullptr);
}
#endif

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
    return programFolder() / "cairn-cli";
}

} // namespace cairn
