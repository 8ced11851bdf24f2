#pragma once

#include "core/network/notation/notation.h"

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
    /// Gets the list that holds the selected layer and its place there, and returns the place to select next.
    using LayerEdit = std::function<std::size_t(std::vector<Call>& siblings, std::size_t place)>;

    void setText(const std::string& text, int group = 0);
    void editLayers(const LayerEdit& edit);
    void showNetwork();
    void showFault(const std::string& text, const Error& error);

    Draft& m_draft;
    NetworkText* m_text;
    NetworkDiagram* m_diagram;
    QLabel* m_counts;
    Banner* m_notes;
};

} // namespace cairn
