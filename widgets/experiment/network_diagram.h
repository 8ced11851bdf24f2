#pragma once

#include "core/network/network.h"

#include <QListWidget>

namespace cairn {

/// The layers from top to bottom, each with its output's shape, its keys, and its parameters and buffers.
/// A sum has a box too, and a box says what it reads where that is not the one above.
class NetworkDiagram : public QListWidget {
    Q_OBJECT

public:
    NetworkDiagram();

    void setNetwork(const Network& network);
    /// As Network::modules() counts them; -1 for none. A sum stands for its container.
    int currentLayer() const;
    void setCurrentLayer(int layer);
    /// Ends the diagram with the layer that is at fault.
    void addFault(const QString& layer, const QString& message);
};

/// "203,530 parameters, and 257 values in buffers"
QString describeCounts(const Network& network);

} // namespace cairn
