#pragma once

#include "widgets/checkpoints/checkpoint_ref.h"

#include <QPushButton>

namespace cairn {

/// A button that names a checkpoint, with a menu for choosing another.
class CheckpointPicker : public QPushButton {
    Q_OBJECT

public:
    /// `currentRun` gives the run whose best and latest are offered.
    CheckpointPicker(const QString& name, std::function<Path()> currentRun);

    const CheckpointRef& checkpoint() const { return m_checkpoint; }
    void setCheckpoint(const CheckpointRef& checkpoint, const QString& name = {});

signals:
    void picked();

private:
    void fillMenu(const Path& run);
    void pick(const CheckpointRef& checkpoint);

    CheckpointRef m_checkpoint;
};

} // namespace cairn
