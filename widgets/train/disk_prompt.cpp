#include "widgets/train/disk_prompt.h"

#include "widgets/base/file_dialogs.h"
#include "widgets/base/strings.h"
#include "widgets/train/training.h"

namespace cairn {

DiskPrompt::DiskPrompt(Training& training) : Banner(false), m_training(training) {
    connect(&training, &Training::advanced, this, &DiskPrompt::report);
    connect(&training, &Training::ended, this, &DiskPrompt::report);
}

void DiskPrompt::report() {
    const SessionStatus& status = m_training.status();
    const QString problem = status.activity == SessionStatus::Activity::WaitingForDisk
                                ? tr("%1 Training is paused, and nothing is lost.").arg(qs(status.problem))
                                : QString();
    if (problem == text())
        return;
    const auto retry = [this] {
        if (Session* session = m_training.session())
            session->proceed();
    };
    const auto elsewhere = [this] {
        askForFolder(this, tr("Where to keep the run"), [this](const Path& folder) {
            if (Session* session = m_training.session())
                session->saveElsewhere(unusedPath(folder, m_training.view().path.filename().string()));
        });
    };
    say(Tone::Error, problem, {{tr("Try again"), retry}, {tr("Save elsewhere…"), elsewhere}});
}

} // namespace cairn
