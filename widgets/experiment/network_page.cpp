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
namespace {

constexpr std::array newLayers{"Linear(?, 64)",
                               "Conv2d(?, 32, 3, padding=1)",
                               "Flatten",
                               "",
                               "ReLU",
                               "LeakyReLU",
                               "PReLU",
                               "ELU",
                               "GELU",
                               "SiLU",
                               "Tanh",
                               "Sigmoid",
                               "Softmax",
                               "LogSoftmax",
                               "",
                               "BatchNorm1d(?)",
                               "BatchNorm2d(?)",
                               "LayerNorm(?)",
                               "Dropout(0.2)",
                               "Dropout2d(0.2)",
                               "",
                               "MaxPool2d(2)",
                               "AvgPool2d(2)",
                               "AdaptiveAvgPool2d(1)",
                               "",
                               "Residual(Conv2d(?, 32, 3, padding=1), ReLU)",
                               "Identity"};

/// The list that holds the call which is visited `index`-th, and its place there; null if there are fewer calls.
std::pair<std::vector<Call>*, std::size_t> locate(std::vector<Call>& calls, int& index) {
    for (std::size_t place = 0; place < calls.size(); ++place) {
        if (index-- == 0)
            return {&calls, place};
        if (const auto inside = locate(calls[place].children, index); inside.first)
            return inside;
    }
    return {};
}

} // namespace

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
    for (const std::string_view text : newLayers)
        add->menu()
            ->addAction(qs(text), this,
                        [=, this] {
                            editLayers([&](std::vector<Call>& siblings, std::size_t place) {
                                place = std::min(place + 1, siblings.size());
                                siblings.insert(siblings.begin() + static_cast<std::ptrdiff_t>(place),
                                                parseCall(text, "layer"));
                                return place;
                            });
                        })
            ->setSeparator(text.empty());
    const auto mover = [this](int step) {
        return [=, this] {
            editLayers([&](std::vector<Call>& siblings, std::size_t place) {
                if (place + step >= siblings.size())
                    return place;
                std::swap(siblings[place], siblings[place + step]);
                return place + step;
            });
        };
    };
    QPushButton* remove = button(tr("Remove"), {}, this, [this] {
        editLayers([](std::vector<Call>& siblings, std::size_t place) {
            if (siblings.size() > 1)
                siblings.erase(siblings.begin() + static_cast<std::ptrdiff_t>(place));
            return std::min(place, siblings.size() - 1);
        });
    });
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

void NetworkPage::editLayers(const LayerEdit& edit) {
    m_notes->attempt([&] {
        std::vector<Call> calls = parseCalls(m_text->text());
        // A lone container around everything is not a layer of the diagram.
        if (calls.size() == 1 && calls[0].label.empty() && !calls[0].children.empty() && calls[0].name != "Residual")
            calls = std::vector(calls[0].children);
        forEachCall(calls, [](Call& call) {
            if (std::exchange(call.printed, false) && call.label.find_first_not_of("0123456789") == std::string::npos)
                call.label.clear();
        });
        int index = m_diagram->currentRow();
        auto [siblings, place] = locate(calls, index);
        if (!siblings)
            std::tie(siblings, place) = std::pair(&calls, std::max<std::size_t>(1, calls.size()) - 1);
        if (calls.empty())
            calls.push_back({.name = "Identity"});
        place = edit(*siblings, place);
        int row = 0;
        int selected = 0;
        forEachCall(calls, [&, chosen = &(*siblings)[place]](const Call& call) {
            selected = &call == chosen ? row : selected;
            ++row;
        });
        setText(formatCalls(calls));
        m_diagram->setCurrentRow(selected);
        return QString();
    });
}

void NetworkPage::showNetwork() {
    const std::string& text = m_draft.experiment().network;
    const int selected = m_diagram->currentRow();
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
    m_diagram->setCurrentRow(selected);
}

void NetworkPage::showFault(const std::string& text, const Error& error) {
    const auto* placed = dynamic_cast<const NotationError*>(&error);
    const TextSpan span = placed ? placed->span() : TextSpan{text.size()};
    m_text->underline(placed ? std::optional(span) : std::nullopt);
    m_counts->setText(tr("This network cannot be built"));
    m_notes->say(Banner::Tone::Note, {});
    m_diagram->clear();
    try {
        std::vector<Call> sound = parseCalls(text);
        std::erase_if(sound, [&](const Call& call) { return call.span.offset + call.span.length > span.offset; });
        const auto& data = m_draft.data().dataset;
        m_diagram->setNetwork(Network(formatCalls(sound), data ? data->preprocessing.inputShape() : Shape()));
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): then the fault is all that there is to draw.
    }
    m_diagram->addFault(qs(text.substr(std::min(span.offset, text.size()), span.length)).simplified(), error.what());
}

} // namespace cairn
