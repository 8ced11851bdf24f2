#pragma once

#include "core/network/notation/editing.h"

#include <QWidget>

#include <functional>

class QLabel;
class QStackedWidget;

namespace cairn {

class Banner;
class Draft;
class ModuleDiagram;
class NetworkDiagram;
class NetworkText;
class SourceBar;
struct NetworkReading;
struct OutlineNode;

/// The draft's network as text and as a diagram, either of which edits a chain. Python is edited as text.
class NetworkPage : public QWidget {
    Q_OBJECT

public:
    explicit NetworkPage(Draft& draft);

private:
    /// Gets the network's text and the selected layer.
    using LayerEdit = std::function<EditedNetwork(const std::string& text, int layer)>;

    QLayout* tools();
    void setText(const std::string& text, int group = 0);
    void edit(const LayerEdit& change);
    void showNetwork();
    void showChain(const NetworkReading& reading);
    void showSource(const NetworkReading& reading);
    void showNode(const OutlineNode& node);

    Draft& m_draft;
    NetworkText* m_text;
    SourceBar* m_bar;
    NetworkDiagram* m_diagram;
    ModuleDiagram* m_modules;
    QStackedWidget* m_diagrams;
    QWidget* m_chainTools = nullptr;
    QLabel* m_detail;
    QLabel* m_counts;
    Banner* m_notes;
};

} // namespace cairn
