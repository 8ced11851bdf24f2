#include "widgets/train/epoch_bar.h"

#include "core/experiment/ending.h"
#include "widgets/base/file_dialogs.h"
#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/train/run_dialogs.h"
#include "widgets/train/run_view.h"

namespace cairn {

EpochBar::EpochBar(std::function<const RunView*()> run)
    : m_run(std::move(run)), m_text(paragraph()), m_compare(button({}, {}, this, [this] {
          const Path folder = m_run()->path;
          emit compareRequested(m_picked.size() > 1 ? CheckpointRef{folder, m_picked.front()}
                                                    : CheckpointRef{RunFolder(folder).best()},
                                {folder, m_picked.back()});
      })) {
    QPushButton* save = button(tr("Save…"), tr("Rebuild this epoch's exact checkpoint."), this, [this] {
        askWhereToSave(this, tr("epoch-%1.pt").arg(m_picked.back()), tr("Checkpoints (*.pt)"),
                       [this, epoch = m_picked.back()](const Path& file) { emit saveRequested(epoch, file); });
    });
    QPushButton* branch = button(tr("Branch…"), tr("Start a new run from this epoch."), this, [this] {
        askForBranch(this, *m_run(), m_picked.back(), [this, epoch = m_picked.back()](const auto& overrides) {
            emit branchRequested(epoch, overrides);
        });
    });
    QPushButton* evaluate =
        button(tr("Evaluate"), {}, this, [this] { emit evaluateRequested({m_run()->path, m_picked.back()}); });
    QPushButton* clear = button("×", tr("Forget the picked epochs"), this, [this] { forget(); });
    named(clear, tr("Forget the picked epochs"))->setFixedWidth(fontMetrics().height() + 10);
    setLayout(row({{m_text, 1}, save, branch, evaluate, m_compare, clear}));
    hide();
}

void EpochBar::pick(double x) {
    const RunView* const run = m_run();
    if (!run || run->epoch == 0)
        return;
    const std::int64_t epoch = std::clamp<std::int64_t>(std::llround(x), 1, run->epoch);
    m_picked = m_picked.empty() || m_picked.back() == epoch ? std::vector{epoch} : std::vector{m_picked.back(), epoch};
    const Monitor monitor = run->experiment.monitor;
    m_text->setText(
        tr("Epoch %1: %2")
            .arg(countText(epoch), qs(formatMonitored(valueAt(*run->curves.monitored(monitor), epoch), monitor))));
    m_compare->setText(m_picked.size() > 1 ? tr("Compare with %1").arg(countText(m_picked.front()))
                                           : tr("Compare with best"));
    show();
    emit changed();
}

void EpochBar::forget() {
    hide();
    if (!std::exchange(m_picked, {}).empty())
        emit changed();
}

} // namespace cairn
