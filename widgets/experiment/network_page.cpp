#include "widgets/experiment/network_page.h"

#include "core/analysis/loading/known_presets.h"
#include "core/network/python/reading/source.h"
#include "widgets/base/banner.h"
#include "widgets/base/file_dialogs.h"
#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/experiment/draft.h"
#include "widgets/experiment/module_diagram.h"
#include "widgets/experiment/network_diagram.h"
#include "widgets/experiment/network_text.h"
#include "widgets/experiment/outline_model.h"
#include "widgets/experiment/source_bar.h"

#include <QMenu>
#include <QScrollBar>
#include <QSplitter>
#include <QStackedWidget>

namespace cairn {

NetworkPage::NetworkPage(Draft& draft)
    : m_draft(draft),
      m_text(new NetworkText(tr("Network text"))),
      m_bar(new SourceBar),
      m_diagram(new NetworkDiagram),
      m_modules(new ModuleDiagram),
      m_diagrams(new QStackedWidget),
      m_detail(caption()),
      m_counts(heading()),
      m_notes(new Banner) {
    m_text->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_detail->setWordWrap(true);
    m_detail->setAlignment(Qt::AlignTop);
    m_detail->setFixedHeight(2 * fontMetrics().lineSpacing());
    m_diagrams->addWidget(m_diagram);
    m_diagrams->addWidget(holding(column({{m_modules, 1}, m_detail})));
    setLayout(column({tools(),
                      m_counts,
                      m_notes,
                      {splitter(Qt::Horizontal, {{holding(column({m_bar, {m_text, 1}})), 1}, {m_diagrams, 1}}), 1}},
                     12));
    m_notes->watch(m_text->opening());
    connect(m_text, &NetworkText::edited, this, [this] { setText(m_text->text(), 2); });
    connect(m_bar, &SourceBar::answered, this, [this](const std::string& source) { setText(source); });
    connect(m_modules, &ModuleDiagram::nodeChosen, this, &NetworkPage::showNode);
    connect(&draft, &Draft::networkChanged, this, &NetworkPage::showNetwork);
    showNetwork();
}

QLayout* NetworkPage::tools() {
    QPushButton* open =
        button(tr("Open source…"), tr("A Python file or a notebook. Nothing in it is run."), this,
               [this] { askForSource(this, [this](const Path& file) { m_text->openSource(file.string()); }); });
    auto* presets = new QPushButton(tr("Presets"));
    presets->setMenu(new QMenu(presets));
    for (const Preset& preset : allPresets())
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
    m_chainTools =
        holding(row({add, remove, button(tr("Up"), {}, this, mover(-1)), button(tr("Down"), {}, this, mover(1))}));
    return row({open, presets, m_chainTools, Spring()});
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
    const bool isSource = python::isPythonSource(text);
    m_text->setText(text);
    m_bar->setSource(text);
    m_chainTools->setEnabled(!isSource);
    m_diagrams->setCurrentIndex(isSource ? 1 : 0);
    // What is on show stays until the reading ends, so that nothing jumps with each key.
    if (!m_draft.networkIsCurrent())
        return m_counts->setText(tr("Reading the source…"));
    const NetworkReading& reading = m_draft.network();
    m_text->underline(reading.fault.span);
    m_modules->setOutline(reading.outline);
    if (const std::optional<Network>& network = reading.network) {
        const QString shapes = qs(formatOpenShape(network->input())) + " → " + qs(formatOpenShape(network->output()));
        m_counts->setText((network->knowsInputs() ? shapes + "    " : QString()) + describeCounts(*network));
    } else {
        m_counts->setText(reading.fault.asksWhich      ? tr("Choose a network")
                          : reading.fault.isQuestion() ? tr("This network needs a value")
                          : namesSourceFile(text)      ? tr("Press Return to read this file")
                                                       : tr("This network cannot be built"));
    }
    if (isSource)
        showSource(reading);
    else
        showChain(reading);
}

void NetworkPage::showChain(const NetworkReading& reading) {
    const int selected = m_diagram->currentLayer();
    m_notes->say(Banner::Tone::Note, reading.network ? linesText(reading.network->notes()) : QString());
    m_diagram->clear();
    if (reading.network) {
        m_diagram->setNetwork(*reading.network);
    } else if (const std::string& text = reading.text; !namesSourceFile(text)) {
        const TextSpan span = reading.fault.span.value_or(TextSpan{text.size()});
        try {
            const auto& data = m_draft.data().dataset;
            m_diagram->setNetwork(
                Network(layersBefore(text, span.offset), data ? data->preprocessing.inputShape() : Shape()));
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): then the fault is all that there is to draw.
        }
        m_diagram->addFault(qs(text.substr(std::min(span.offset, text.size()), span.length)).simplified(),
                            qs(reading.fault.message));
    }
    m_diagram->setCurrentLayer(selected);
}

void NetworkPage::showSource(const NetworkReading& reading) {
    using Tone = Banner::Tone;
    const std::optional<Network>& network = reading.network;
    const QString fault = qs(reading.fault.message);
    m_bar->setOutcome(reading.choices, network ? network->text() : std::string(), reading.fault);
    m_text->showLine(0);
    if (!network) {
        m_detail->clear();
        return m_notes->say(reading.fault.isQuestion() ? Tone::Warning : Tone::Error, fault);
    }
    // A script may begin far above its network.
    if (!m_text->hasFocus() && m_text->verticalScrollBar()->value() == 0 && fault.isEmpty() &&
        !network->modules().empty())
        m_text->showLine(network->modules()[0]->line);
    m_detail->setText(network->knowsInputs() ? tr("N is the number of rows. Select a module to see its line.")
                      : network->obstacle().empty()
                          ? tr("The shape of the input is a guess, until there is data that fits.")
                          : tr("Only the modules are shown, until there is data that fits."));
    if (fault.isEmpty())
        m_notes->say(Tone::Note, linesText(network->notes()));
    else
        m_notes->say(Tone::Warning, tr("It does not take the data that is chosen, %1. %2")
                                        .arg(qs(Path(m_draft.experiment().data.source).filename()), fault));
}

void NetworkPage::showNode(const OutlineNode& node) {
    const std::optional<Network>& network = m_draft.network().network;
    if (!network || !m_draft.networkIsCurrent())
        return;
    QStringList parts{qs(node.path), qs(network->describeLine(node.line)), describeTensors(node)};
    parts.removeAll(QString());
    m_detail->setText(parts.join(" · "));
    m_text->showLine(node.line);
}

} // namespace cairn
