#pragma once

#include <QDialog>

namespace cairn {

/// The pages of docs/, which are compiled in, in a window beside the main one.
class Manual : public QDialog {
    Q_OBJECT

public:
    explicit Manual(QWidget* parent);
};

} // namespace cairn
