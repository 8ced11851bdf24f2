#pragma once

#include "widgets/base/banner.h"

namespace cairn {

class Training;

/// Shows while a run waits for a disk that has failed, and offers to try again or to save elsewhere.
class DiskPrompt : public Banner {
    Q_OBJECT

public:
    explicit DiskPrompt(Training& training);

private:
    void report();

    Training& m_training;
};

} // namespace cairn
