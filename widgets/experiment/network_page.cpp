#include "widgets/experiment/network_page.h"

#include "core/network/notation/presets.h"
#include "widgets/base/banner.h"
#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/experiment/draft.h"
#include "widgets/experiment/network_diagram.h"
#include "widgets/experiment/network_text.h"

#include <QMenu>
#include <QSplitter>

namespace cairn {

NetworkPage::NetworkPage(Draft& draft)
    : m_draft(draft),
      m_text(new NetworkText(tr("Network text"))),
      m_diagram(new NetworkDiagram),
      m_counts(heading()),
      m_notes(new Banner) {
    m_text->setLineWrapMode(QPlainTextEdit::NoWrap);
    auto* presets = new QPushButton(tr("Presets"));
    presets->setMenu(new QMenu(presets));
    for (const Preset& preset : networkPresets())
        presets->menu()->addAction(qs(preset.name), this, [=, this] { setText(preset.network); });
    auto* add = new QPushButton(tr("Add layer"));
    add->setToolTip(tr("After the selected layer"));
    add->setMenu(new QMenu(add));
    for (const std::vector<std::string_view>& group : layerExamples()) {
        for (const std::string_view layer : group)
            add->menu()->addAction(qs(layer), this, [=, this] {
                edit([&](auto& text, int at) { return withLayerAdded(text, at, layer); });
            });
        add->menu()->addSeparator();
    }
    const auto mover = [this](int step) {
        return [=, this] { edit([&](auto& text, int at) { return withLayerMoved(text, at, step); }); };
    };
    QPushButton* remove = button(tr("Remove"), {}, this, [this] { edit(withLayerRemoved); });
    setLayout(column({row({presets, add, remove, button(tr("Up"), {}, this, mover(-1)),
                           button(tr("Down"), {}, this, mover(1)), Spring()}),
                      m_counts,
                      m_notes,
                      {splitter(Qt::Horizontal, {{m_text, 2}, {m_diagram, 3}}), 1}},
                     12));
    connect(m_text, &NetworkText::edited, this, [this] { setText(m_text->text(), 2); });
    connect(&draft, &Draft::changed, this, &NetworkPage::showNetwork);
    showNetwork();
}

void NetworkPage::setText(const std::string& text, int group) {
    Experiment edited = m_draft.experiment();
    edited.network = text;
    m_draft.change(edited, group);
}

void NetworkPage::edit(const LayerEdit& change) {
    m_notes->attempt([&] {
        const EditedNetwork edited = change(m_text->text(), m_diagram->currentLayer());
        setText(edited.text);
        m_diagram->setCurrentLayer(edited.layer);
        return QString();
    });
}

void NetworkPage::showNetwork() {
    const std::string& text = m_draft.experiment().network;
    const int selected = m_diagram->currentLayer();
    m_text->setText(text);
    m_text->underline(std::nullopt);
    try {
        const Network network = m_draft.network(text);
        m_diagram->setNetwork(network);
        m_counts->setText(qs(formatOpenShape(network.input())) + " → " + qs(formatOpenShape(network.output())) +
                          "    " + describeCounts(network));
        m_notes->say(Banner::Tone::Note, linesText(network.notes()));
    } catch (const Error& error) {
        showFault(text, error);
    }
    m_diagram->setCurrentLayer(selected);
}

void NetworkPage::showFault(const std::string& text, const Error& error) {
    const auto* placed = dynamic_cast<const NotationError*>(&error);
    const TextSpan span = placed ? placed->span() : TextSpan{text.size()};
    m_text->underline(placed ? std::optional(span) : std::nullopt);
    m_counts->setText(tr("This network cannot be built"));
    m_notes->say(Banner::Tone::Note, {});
    m_diagram->clear();
    try {
        const auto& data = m_draft.data().dataset;
        m_diagram->setNetwork(
            Network(layersBefore(text, span.offset), data ? data->preprocessing.inputShape() : Shape()));
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): then the fault is all that there is to draw.
    }
    m_diagram->addFault(qs(text.substr(std::min(span.offset, text.size()), span.length)).simplified(), error.what());
}

} // namespace cairn
