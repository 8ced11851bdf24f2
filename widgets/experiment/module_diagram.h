#pragma once

#include "core/network/module_outline.h"

#include <QListView>

namespace cairn {

class OutlineModel;

/// A network from Python, folded by module, with each row's shape. Lines on the left show where the results go.
/// A click, Return, or the right and left arrows unfold and fold.
class ModuleDiagram : public QListView {
    Q_OBJECT

public:
    ModuleDiagram();

    /// Null empties it. What was unfolded stays so, if the modules are the same.
    void setOutline(const std::shared_ptr<const ModuleOutline>& outline);

signals:
    void nodeChosen(const cairn::OutlineNode& node);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    void setOpen(int row, bool open);
    void choose(int node);

    OutlineModel* m_model;
    Unfolded m_unfolded;
    /// The paths of all the containers.
    Unfolded m_containers;
};

} // namespace cairn
