#pragma once

#include "core/checkpoint/checkpoint.h"
#include "widgets/base/job.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace cairn {

class Banner;
class CheckpointView;

class InspectPage : public QWidget {
    Q_OBJECT

public:
    InspectPage();

    void open(const Path& file);

signals:
    void loadRequested(const cairn::Path& file);

private:
    void saveWeights(const std::string& location);

    Checkpoint m_checkpoint;
    QLabel* m_title;
    QLabel* m_summary;
    QPushButton* m_load;
    QPushButton* m_save;
    Banner* m_banner;
    QLabel* m_empty;
    CheckpointView* m_view;
    Job m_opening;
    Job m_saving;
};

} // namespace cairn
