#include "widgets/checkpoints/load_dialog.h"

#include "core/analysis/loading/known_presets.h"
#include "core/analysis/loading/text_assessment.h"
#include "core/base/lists.h"
#include "core/experiment/network_file.h"
#include "core/fine_tuning/python_run/foreign_optimizer.h"
#include "core/network/python/reading/source.h"
#include "core/run/storage/expendable.h"
#include "widgets/base/banner.h"
#include "widgets/base/file_dialogs.h"
#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/checkpoints/load_report_view.h"
#include "widgets/checkpoints/network_offers.h"
#include "widgets/experiment/draft.h"
#include "widgets/experiment/network_text.h"
#include "widgets/experiment/source_bar.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDropEvent>
#include <QListWidget>
#include <QMimeData>
#include <QSplitter>

namespace cairn {
namespace {

using Purpose = AcceptedLoad::Purpose;
using Tone = Banner::Tone;

enum NetworkChoice { Current, Proposed, FirstPreset };

/// In milliseconds.
constexpr int pauseInTyping = 250;

QString previewOf(const std::vector<Repair>& repairs) {
    std::vector<std::string> lines;
    for (const Repair& repair : repairs) {
        const auto renames = mapped(repair.renames, [](const auto& keys) {
            return keys.second.empty() ? keys.first : concat(keys.first, " → ", keys.second);
        });
        lines.push_back(repair.description + (renames.empty() ? "" : concat(" (", listed(renames, 2), ')')));
    }
    return linesText(lines);
}

} // namespace

LoadDialog::LoadDialog(Draft& draft, QWidget* parent)
    : QDialog(parent),
      m_draft(draft),
      m_fileName(heading(tr("No file yet"), 1.1)),
      m_dataName(caption()),
      m_sets(choice(tr("Which weights"), {}, this,
                    [this](int) { openFile(m_path, m_sets->currentData().toString().toStdString()); })),
      m_bar(new SourceBar),
      m_network(new NetworkText(tr("Network to load into"))),
      m_view(new LoadReportView),
      m_offers(new NetworkOffers),
      m_repair(named(new Banner(false), tr("Repair"))),
      m_caveat(new Banner(false)),
      m_outcome(new Banner) {
    setWindowTitle(tr("Load state dict"));
    setAcceptDrops(true);
    resize(1180, 660);
    m_sets->hide();
    m_sets->setPlaceholderText(tr("Choose the weights"));
    QPushButton* file =
        button(tr("File…"), {}, this, [this] { askForCheckpoint(this, [this](const Path& path) { openFile(path); }); });
    QPushButton* data = button(
        tr("Data…"), tr("With data, Cairn scores the load, and works out how its inputs and classes were prepared."),
        this, [this] { askForData(this, [this](const Path& path) { m_draft.useData(path.string()); }); });
    QWidget* report = holding(column({{m_view, 1}, m_offers, m_repair, m_caveat, m_outcome}));
    setLayout(column({row({file, m_fileName, m_sets, Spring(), m_dataName, data}),
                      {splitter(Qt::Horizontal, {{holding(networkColumn()), 2}, {report, 4}}), 1},
                      buttons()},
                     14));
    m_outcome->watch(m_opening);
    m_outcome->watch(m_network->opening());
    m_typing.setSingleShot(true);
    connect(&m_typing, &QTimer::timeout, this, &LoadDialog::startAssessing);
    connect(&m_assessing, &Job::failed, this, [this](const QString& message) { showFault({message.toStdString()}); });
    connect(m_network, &NetworkText::edited, this, [this] {
        m_networks->setCurrentIndex(-1);
        assess(pauseInTyping);
    });
    connect(m_bar, &SourceBar::answered, this, [this](const std::string& source) {
        m_networks->setCurrentIndex(-1);
        m_network->setText(source);
        assess();
    });
    connect(m_offers, &NetworkOffers::sourceChosen, this, &LoadDialog::openSource);
    connect(m_offers, &NetworkOffers::presetChosen, this, [this](int preset) {
        m_networks->setCurrentIndex(FirstPreset + preset);
        chooseNetwork(FirstPreset + preset);
    });
    connect(m_view, &LoadReportView::keyChosen, this,
            [this](int row) { m_network->showLine(row < std::ssize(m_lines) ? m_lines[row] : 0); });
    connect(&draft, &Draft::dataChanged, this, [this] {
        m_applied.clear();
        chooseNetwork(m_networks->currentIndex());
    });
    connect(this, &QDialog::rejected, &draft,
            [&draft, before = draft.history().index()] { draft.history().setIndex(before); });
    chooseNetwork(Current);
}

QLayout* LoadDialog::networkColumn() {
    QStringList names{tr("The current network"), tr("Proposed from the file")};
    for (const Preset& preset : allPresets())
        names << qs(preset.name);
    m_networks = choice(tr("Which network"), names, this, [this](int index) { chooseNetwork(index); });
    m_networks->setPlaceholderText(tr("Typed or opened"));
    m_frozen = named(new QListWidget, tr("Frozen layers"));
    QPushButton* source = button(tr("Source…"), tr("A Python file or a notebook. Nothing in it is run."), this,
                                 [this] { askForSource(this, [this](const Path& file) { openSource(file); }); });
    return column({row({{m_networks, 1}, source}),
                   m_bar,
                   {m_network, 3},
                   caption(tr("Freeze when fine-tuning:")),
                   {m_frozen, 1}});
}

QLayout* LoadDialog::buttons() {
    m_copyError = button(tr("Copy PyTorch's error"), {}, this,
                         [this] { QApplication::clipboard()->setText(qs(m_report->keys.pytorchError())); });
    m_saveRepaired = button(tr("Save repaired…"), tr("The weights with their new keys, as a new file."), this, [this] {
        askWhereToSaveWeights(this, "repaired", [this](const Path& out) {
            m_opening.start(
                tr("Saving…"),
                [out, file = *m_file, data = m_draft.experiment().data](const Progress&) {
                    requireExpendable(out, {}, data);
                    saveWeightsOf(file, out);
                    return tr("Saved as %1.").arg(qs(out));
                },
                m_outcome->announcer());
        });
    });
    m_partial = new QCheckBox(tr("Load only what fits"));
    m_partial->setToolTip(asRichText(tr("As strict=False does. The rest stays at random values.")));
    connect(m_partial, &QCheckBox::toggled, this, &LoadDialog::updateButtons);
    m_accepting = {emphasised(button(tr("Evaluate"), {}, this, [this] { finish(Purpose::Evaluate); })),
                   button(tr("Fine-tune"), tr("Make these weights the start of the next run."), this,
                          [this] { finish(Purpose::FineTune); }),
                   button(tr("Resume its run"), tr("Go on from the file's epoch, with its optimizer and scheduler."),
                          this, [this] { finish(Purpose::Resume); })};
    return row({m_copyError, m_saveRepaired, Spring(), m_partial, m_accepting[2], m_accepting[1], m_accepting[0],
                button(tr("Cancel"), {}, this, [this] { reject(); })});
}

void LoadDialog::openFile(const Path& path, const std::optional<std::string>& location) {
    m_opening.start(
        tr("Opening %1…").arg(qs(path.filename())),
        [=](const Progress&) {
            const Checkpoint checkpoint = openCheckpoint(path);
            const std::vector<WeightSet> sets = findWeightSets(checkpoint);
            const bool mustAsk = sets.size() > 1 && !location && !isRunCheckpoint(checkpoint);
            return std::pair(sets, mustAsk ? std::nullopt : std::optional(weightsIn(checkpoint, location)));
        },
        [=, this](const std::pair<std::vector<WeightSet>, std::optional<WeightFile>>& opened) {
            m_path = path;
            m_original = m_file = opened.second;
            m_applied.clear();
            m_fileName->setText(qs(path.filename()));
            m_network->setFolder(path.parent_path());
            m_offers->lookFor(m_file ? &*m_file : nullptr);
            m_sets->clear();
            for (const WeightSet& set : opened.first)
                m_sets->addItem(set.location.empty() ? tr("top level") : qs(set.location),
                                set.location.empty() ? "." : qs(set.location));
            m_sets->setCurrentIndex(m_sets->findData(qs(location.value_or(""))));
            m_sets->setVisible(m_sets->count() > 1);
            m_outcome->say(Tone::Warning,
                           m_file ? QString() : tr("This file holds several sets of weights. Choose one above."));
            chooseNetwork(m_networks->currentIndex());
        });
}

void LoadDialog::openSource(const Path& file) {
    m_file = m_original;
    m_network->openSource(file.string());
}

void LoadDialog::dragEnterEvent(QDragEnterEvent* event) {
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile))
        event->acceptProposedAction();
}

void LoadDialog::dropEvent(QDropEvent* event) {
    for (const QUrl& url : event->mimeData()->urls()) {
        if (const Path path = url.toLocalFile().toStdString(); hasSourceName(path))
            openSource(path);
        else if (hasCheckpointName(path))
            openFile(path);
        else if (!path.empty())
            m_draft.useData(path.string());
    }
    event->acceptProposedAction();
}

void LoadDialog::done(int result) {
    m_draft.disconnect(this);
    m_typing.stop();
    m_opening.cancel();
    QDialog::done(result);
    m_network->opening().cancel();
    // Reading source cannot be interrupted, and deleting a job waits for it. So the dialog stays until they are idle.
    const auto nothing = [](const Progress&) { return true; };
    m_offers->looking().cancel();
    m_assessing.start({}, nothing, [this, nothing](bool) {
        m_offers->looking().start({}, nothing, [this](bool) { deleteLater(); });
    });
}

void LoadDialog::chooseNetwork(int index) {
    m_dataName->setText(qs(Path(m_draft.experiment().data.source).filename()));
    if (index >= 0)
        m_file = m_original;
    if (index == Current)
        m_network->setText(m_draft.experiment().network);
    else if (index >= FirstPreset)
        m_network->setText(allPresets()[index - FirstPreset].network);
    assess();
}

Experiment LoadDialog::experiment() const {
    Experiment chosen = m_draft.experiment();
    applyOverrides(chosen, m_applied);
    chosen.network = m_networks->currentIndex() == Proposed ? std::string(proposedNetwork) : m_network->text();
    chosen.recipe.loss.clear();
    return chosen;
}

void LoadDialog::assess(int delay) {
    const std::string network = m_network->text();
    m_report.reset();
    m_lines.clear();
    m_repair->hide();
    m_bar->setSource(network);
    updateButtons();
    m_assessing.cancel();
    m_typing.stop();
    if (!m_file)
        return m_view->setProblem({});
    if (m_networks->currentIndex() != Proposed && namesSourceFile(network))
        return m_view->setProblem(tr("Press Return to read this file."), Tone::Note);
    if (!python::isPythonSource(network))
        return startAssessing();
    m_view->setProblem(tr("Reading the source…"), Tone::Note);
    m_typing.start(delay);
}

/// The keys come at once, and the scores when they have been measured.
void LoadDialog::startAssessing() {
    m_assessing.start(
        {},
        [file = *m_file, network = experiment().network, data = m_draft.data().dataset](const Progress&) {
            return assessText(file, network, data ? &data->preprocessing : nullptr);
        },
        [this](TextAssessment found) {
            if (found.report && m_networks->currentIndex() == Proposed)
                m_network->setText(found.report->network);
            m_bar->setSource(m_network->text());
            m_bar->setOutcome(found.choices, found.report ? found.report->network : std::string(), found.fault);
            if (!found.report)
                return showFault(found.fault);
            m_lines = found.lines;
            m_network->underline(std::nullopt);
            if (!m_lines.empty())
                m_network->showLine(m_lines[0]);
            m_offers->setNetwork(m_network->text(), found.report->keys.matches());
            if (!m_draft.givenData())
                return showReport(*found.report);
            found.report->notes.clear();
            found.report->diagnosis.doubts = {tr("Scoring it on the data…").toStdString()};
            m_view->setReport(*found.report);
            score();
        });
}

void LoadDialog::score() {
    m_assessing.start(
        {},
        [file = *m_file, chosen = experiment(), known = m_draft.givenData().value()](const Progress& progress) {
            const GivenData given{chosen, readAlike(chosen.data, known.experiment.data)
                                              ? known.source
                                              : readSource(chosen.data, progress)};
            return assessLoad(file, chosen.network, &given, progress);
        },
        [this](const LoadReport& scored) { showReport(scored); });
}

void LoadDialog::showFault(const NetworkFault& fault) {
    m_view->setProblem(qs(fault.message), fault.isQuestion() ? Tone::Warning : Tone::Error);
    m_network->underline(fault.span);
    m_offers->setNetwork(m_network->text(), false);
}

void LoadDialog::showReport(const LoadReport& report) {
    m_report = report;
    if (m_networks->currentIndex() == Proposed && !python::isPythonSource(report.network))
        m_network->setText(report.network);
    m_view->setReport(report);
    m_offers->setNetwork(m_network->text(), report.keys.matches());
    m_frozen->clear();
    for (const std::string& layer : layersIn(report.keys))
        (new QListWidgetItem(qs(layer), m_frozen))->setCheckState(Qt::Unchecked);
    offerRepair();
    updateButtons();
}

void LoadDialog::offerRepair() {
    const auto useNetwork = [this](const std::string& network) {
        m_networks->setCurrentIndex(-1);
        if (!network.empty())
            m_network->setText(network);
        assess();
    };
    if (!m_report->repairs.empty() && !(m_report->repairs[0].isNewHead() && m_partial->isChecked())) {
        const auto apply = [=, this, repairs = m_report->repairs] {
            std::string network;
            for (const Repair& repair : repairs) {
                m_file = m_file->repaired(repair);
                network = repair.network.empty() ? network : repair.network;
            }
            m_partial->setChecked(m_partial->isChecked() || repairs.back().isNewHead());
            useNetwork(network);
        };
        m_repair->say(Tone::Note, previewOf(m_report->repairs), {{tr("Apply"), apply}});
    } else if (const std::optional<BetterFit> better = m_report->better) {
        const auto apply = [=, this, network = experiment().network] {
            for (const SettingChange& change : differences(experiment(), better->experiment))
                if (change.key.starts_with("data.") && m_report->evidence)
                    m_applied.push_back(change.asOverride());
            if (better->experiment.network == network)
                return assess();
            useNetwork(better->experiment.network);
        };
        m_repair->say(Tone::Note, qs(better->description), {{tr("Apply"), apply}});
    } else if (!m_report->keys.matches() && m_report->repairs.empty() && m_networks->currentIndex() != Proposed) {
        m_repair->say(Tone::Note, tr("No small change makes these two fit. Cairn can propose a network from the file."),
                      {{tr("Propose"), [this] {
                            m_networks->setCurrentIndex(Proposed);
                            chooseNetwork(Proposed);
                        }}});
    }
}

void LoadDialog::updateButtons() {
    const bool matches = m_report && m_report->keys.matches();
    const bool fitsPartly = m_report && !matches && m_report->keys.loadable() > 0;
    m_copyError->setEnabled(m_report && !matches);
    m_copyError->setToolTip(m_report ? asRichText(qs(m_report->keys.pytorchError()).left(1500)) : QString());
    m_saveRepaired->setEnabled(m_file && !std::ranges::equal(m_file->tensors(), m_original->tensors(), {},
                                                             &NamedArray::name, &NamedArray::name));
    m_partial->setVisible(fitsPartly);
    for (QPushButton* accepting : m_accepting)
        accepting->setEnabled((matches || (fitsPartly && m_partial->isChecked())) && m_report->evidence);
    m_accepting[2]->setVisible(m_file && !m_file->own && !findOptimizerStates(m_file->checkpoint.root).empty());
    std::vector<std::string> random;
    if (fitsPartly && m_partial->isChecked())
        for (const KeyMatch& key : m_report->keys.rows)
            if (key.status == KeyMatch::Status::Missing || key.status == KeyMatch::Status::SizeMismatch)
                random.push_back(key.key);
    m_caveat->say(Tone::Warning,
                  !m_draft.data().problem.empty() ? qs(m_draft.data().problem)
                  : matches && !m_report->evidence
                      ? tr("To evaluate or fine-tune these weights, press Data… and choose data that suits them.")
                  : random.empty() ? QString()
                                   : tr("These stay at random values: %1.").arg(qs(listed(random, 12))));
}

void LoadDialog::finish(Purpose purpose) {
    AcceptedLoad load{purpose, *m_file, experiment(), {.partial = !m_report->keys.matches()}};
    if (purpose != Purpose::Evaluate)
        load.experiment.network = python::isPythonSource(m_report->network) ? m_report->network : m_network->text();
    load.experiment.recipe.freeze.clear();
    for (int row = 0; row < m_frozen->count(); ++row)
        if (m_frozen->item(row)->checkState() == Qt::Checked)
            load.experiment.recipe.freeze.push_back(m_frozen->item(row)->text().toStdString());
    accept();
    emit loaded(load);
}

} // namespace cairn
