#pragma once

#include "core/base/error.h"
#include "core/network/notation/editing.h"

#include <QWidget>

class QLabel;

namespace cairn {

class Banner;
class Draft;
class NetworkDiagram;
class NetworkText;

/// The draft's network as text and as a diagram, either of which edits it.
class NetworkPage : public QWidget {
    Q_OBJECT

public:
    explicit NetworkPage(Draft& draft);

private:
    /// Gets the network's text and the selected layer.
    using LayerEdit = std::function<EditedNetwork(const std::string& text, int layer)>;

    void setText(const std::string& text, int group = 0);
    void edit(const LayerEdit& change);
    void showNetwork();
    void showFault(const std::string& text, const Error& error);

    Draft& m_draft;
    NetworkText* m_text;
    NetworkDiagram* m_diagram;
    QLabel* m_counts;
    Banner* m_notes;
};

} // namespace cairn
