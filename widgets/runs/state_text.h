#pragma once

#include "core/run/library/summary.h"

#include <QObject>

namespace cairn {

inline QString stateText(RunSummary::State state) {
    const QStringList texts{QObject::tr("training"), QObject::tr("finished"),    QObject::tr("stopped early"),
                            QObject::tr("stopped"),  QObject::tr("interrupted"), QObject::tr("diverged"),
                            QObject::tr("damaged"),  QObject::tr("sweep"),       QObject::tr("log")};
    return texts[static_cast<int>(state)];
}

} // namespace cairn
