#pragma once

#include "core/network/network.h"

#include <QListWidget>

namespace cairn {

/// The layers from top to bottom, each with its output's shape, its keys, and its parameters and buffers.
/// Row i is the i-th call that forEachCall() visits.
class NetworkDiagram : public QListWidget {
    Q_OBJECT

public:
    NetworkDiagram();

    void setNetwork(const Network& network);
    /// Ends the diagram with the layer that is at fault.
    void addFault(const QString& layer, const QString& message);
};

/// "203,530 parameters, and 257 values in buffers"
QString describeCounts(const Network& network);

} // namespace cairn
