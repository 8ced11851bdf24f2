#include "widgets/window/workbench.h"

#include "core/base/lists.h"
#include "core/data/source_files.h"
#include "core/experiment/network_file.h"
#include "core/fine_tuning/fine_tuning.h"
#include "core/fine_tuning/python_run/python_resume.h"
#include "core/platform/message.h"
#include "core/run/library/path_kind.h"
#include "core/run/run_data.h"
#include "core/run/storage/expendable.h"
#include "core/run/sweep/sweep.h"
#include "widgets/base/banner.h"
#include "widgets/base/files_in_use.h"
#include "widgets/base/strings.h"
#include "widgets/checkpoints/inspect_page.h"
#include "widgets/checkpoints/load_dialog.h"
#include "widgets/experiment/experiment_form.h"
#include "widgets/experiment/leak_question.h"
#include "widgets/lessons/lessons_page.h"
#include "widgets/results/compare_page.h"
#include "widgets/results/evaluate_page.h"
#include "widgets/runs/library_panel.h"
#include "widgets/runs/log_page.h"
#include "widgets/runs/overlay_page.h"
#include "widgets/runs/sweep_dialog.h"
#include "widgets/runs/sweep_page.h"
#include "widgets/train/train_page.h"
#include "widgets/window/pages.h"

namespace cairn {
namespace {

using State = RunSummary::State;
using Tone = Banner::Tone;

constexpr int demoPace = 500;

/// Leaves to Cairn again what it had filled in for a run, and might not suit the user's next change.
Experiment asDraft(Experiment recorded) {
    recorded.recipe.threads = 0;
    recorded.device = "auto";
    if (recorded.data.standardise == true)
        recorded.data.standardise.reset();
    if (recorded.data.splitSeed == recorded.seed)
        recorded.data.splitSeed.reset();
    return recorded;
}

} // namespace

Workbench::Workbench(const Path& workspace)
    : m_panel(new LibraryPanel(m_library)),
      m_pages(new Pages(m_draft, m_training)),
      m_form(new ExperimentForm(m_draft)) {
    TrainPage& page = m_pages->trainPage();
    page.setPace(demoPace);
    page.banner().watch(m_draft.reading());
    page.banner().watch(m_openingSource);
    connect(&m_openingSource, &Job::failed, this, [this] {
        m_afterSource = nullptr;
        m_pages->goTrain();
    });
    const auto leaveDemo = std::make_shared<QMetaObject::Connection>();
    *leaveDemo = connect(&m_draft, &Draft::changed, this, [this, leaveDemo] {
        if (!m_draft.isDemo() && disconnect(*leaveDemo))
            m_pages->trainPage().setPace(0);
    });
    connect(&page, &TrainPage::trainRequested, this,
            [this](bool step) { onceLeaksAreSettled([=, this] { train(step); }); });
    connect(&page, &TrainPage::settingsRequested, this, [this](const RunView& run) {
        std::optional<Draft::StartingPoint> point;
        if (run.origin.kind == Origin::Kind::Weights)
            point = {openWeights(RunFolder(run.path).start()), {}, run.origin.source};
        m_draft.startFrom(point, asDraft(run.experiment));
    });
    connect(m_pages, &Pages::loadRequested, this, &Workbench::loadStateDict);
    connect(m_pages, &Pages::openRequested, this, &Workbench::open);
    connect(m_panel, &LibraryPanel::selectionChanged, this, &Workbench::showSelection);
    connect(m_panel->runActions(), &RunActions::renamed, this, &Workbench::open);
    connect(m_panel->runActions(), &RunActions::compareRequested, this,
            [this](const Path& a, const Path& b) { m_pages->goCompare().compare({a}, {b}); });
    connect(&m_training, &Training::began, this, [this] {
        m_pages->goTrain();
        m_panel->highlight(m_training.view().path);
    });
    connect(&m_training, &Training::began, &m_draft, &Draft::refresh);
    connect(&m_draft, &Draft::dataChanged, this, [this] { markFilesInUse(m_pages, placesOf(m_draft.data().spec)); });
    connect(&m_training, &Training::ended, &m_library, &Library::refresh);
    connect(&m_training.launching(), &Job::failed, this, [this](const QString&, const std::exception_ptr& cause) {
        if (failedWith<ScriptUnclear>(cause))
            askAboutScript(cause);
    });
    connect(&m_library, &Library::runChanged, this, [this](const Path& path) {
        const RunView* const shown = m_pages->trainPage().run();
        if (OverlayPage* overlay = m_pages->overlay())
            overlay->showRuns(m_panel->selection());
        else if (shown && shown->path == path &&
                 (shown->epoch < m_library.summaryOf(path)->epoch || shown->state == State::Training))
            m_pages->trainPage().showRun(path);
    });
    connect(&m_library, &Library::refreshed, this, &Workbench::offerToResume, Qt::SingleShotConnection);
    m_library.setFolder(workspace);
}

void Workbench::open(const Path& given) {
    try {
        const KnownPath known = identifyPath(given);
        show(known);
        if (known.kind <= PathKind::ForeignLog)
            m_panel->highlight(known.path);
        emit opened(known.path);
    } catch (const std::exception& error) {
        m_pages->goTrain().banner().say(Tone::Error, qs(messageOf(error)));
    }
}

void Workbench::openAll(const std::vector<Path>& given) {
    std::vector<Path> paths = given;
    std::erase_if(paths, hasSourceName);
    const auto source = std::ranges::find_if(given, hasSourceName);
    if (source != given.end() && std::ranges::count_if(paths, hasCheckpointName) == 1) {
        const Path checkpoint = *std::ranges::find_if(paths, hasCheckpointName);
        std::erase(paths, checkpoint);
        openAll(paths);
        loadStateDict(checkpoint);
        return open(*source);
    }
    if (paths.size() == 2 && std::ranges::all_of(paths, hasCheckpointName))
        m_pages->goCompare().compare({RunFolder(paths[0]).path()}, {RunFolder(paths[1]).path()});
    else
        for (const Path& path : paths)
            open(path);
    if (source != given.end())
        open(*source);
}

bool Workbench::isReading() {
    return m_openingSource.isBusy() || m_draft.reading().isBusy() || !m_draft.networkIsCurrent();
}

void Workbench::openSource(const Path& file) {
    if (m_loadDialog && m_loadDialog->isVisible())
        return m_loadDialog->openSource(file);
    // A comparison of foreign files follows the network, and is what the user is waiting for.
    if (m_pages->currentIndex() != Pages::Compare)
        m_pages->setCurrentIndex(Pages::Networks);
    m_openingSource.start(
        tr("Reading %1…").arg(qs(file.filename())), [file](const Progress&) { return withSourceRead(file.string()); },
        [this](const std::string& source) {
            m_draft.useNetwork(source);
            if (m_afterSource)
                whenDataIsRead(std::exchange(m_afterSource, nullptr));
        });
}

void Workbench::openExperiment(const Path& file) {
    m_pages->goTrain();
    if (!experimentNamesSourceFile(file))
        return m_draft.replace(loadExperiment(file));
    m_openingSource.start(
        tr("Reading %1…").arg(qs(file.filename())), [file](const Progress&) { return loadExperiment(file); },
        [this](const Experiment& experiment) {
            m_draft.replace(experiment);
            if (m_afterSource)
                whenDataIsRead(std::exchange(m_afterSource, nullptr));
        });
}

void Workbench::show(const KnownPath& known) {
    const Path& path = known.path;
    switch (known.kind) {
    case PathKind::Run:
        return m_pages->goTrain().showRun(path);
    case PathKind::Sweep:
        return m_pages->goSweep().showSweep(path);
    case PathKind::ForeignLog:
        return m_pages->goLog().follow(path);
    case PathKind::FolderOfRuns:
        return m_library.include(path);
    case PathKind::Data:
        m_draft.useData(path.string());
        return m_pages->setCurrentIndex(Pages::Data);
    case PathKind::Experiment:
        return openExperiment(path);
    case PathKind::Source:
        return openSource(path);
    case PathKind::Lesson:
        return m_pages->goLessons().openFile(path);
    case PathKind::Checkpoint:
        return m_pages->goInspect().open(path);
    }
}

void Workbench::showSelection() {
    std::vector<RunSummary> chosen = m_panel->selection();
    if (chosen.size() > 1) {
        std::erase_if(chosen, [](const RunSummary& run) { return !run.isRun(); });
        m_pages->goOverlay().showRuns(chosen);
    } else if (chosen.empty()) {
        return;
    } else if (chosen[0].state == State::Sweep) {
        m_pages->goSweep().showSweep(chosen[0].path);
    } else if (chosen[0].state == State::ForeignLog) {
        m_pages->goLog().follow(chosen[0].path);
    } else {
        m_pages->selectRun(chosen[0].path);
    }
}

void Workbench::whenDataIsRead(const std::function<void()>& action) {
    disconnect(m_awaitingData);
    m_afterSource = m_openingSource.isBusy() ? action : nullptr;
    if (m_afterSource)
        return;
    if (!m_draft.reading().isBusy())
        return action();
    m_awaitingData = connect(&m_draft, &Draft::dataChanged, this, action, Qt::SingleShotConnection);
}

void Workbench::onceLeaksAreSettled(const std::function<void()>& action) {
    if (!m_form->commit())
        return;
    whenDataIsRead([=, this] {
        const Draft::Data& data = m_draft.data();
        const auto leaksNow = [&data] { return std::tuple(data.spec.source, data.spec.target, data.leaks); };
        if (data.leaks.empty() || leaksNow() == m_keptLeaks)
            return action();
        askAboutLeaks(m_pages, data.leaks, data.dataset->spec.target,
                      [=, this](const std::vector<std::string>& leftOut) {
                          Experiment edited = m_draft.experiment();
                          extend(edited.data.ignore, leftOut);
                          m_draft.change(edited);
                          whenDataIsRead([=, this] {
                              // What was asked about and is still there has been kept on purpose.
                              m_keptLeaks = leaksNow();
                              action();
                          });
                      });
    });
}

Path Workbench::newRunFolder(const Experiment& experiment) const {
    const std::string& source = experiment.data.source;
    return unusedPath(m_library.folder(),
                      isBuiltin(source) ? source.substr(source.find(':') + 1) : Path(source).stem().string());
}

void Workbench::train(bool step, const Path& folder) {
    if (m_training.isActive() || !m_form->commit())
        return;
    m_pages->goTrain();
    whenDataIsRead([=, this] {
        const Experiment experiment = m_draft.experiment();
        const Path out = folder.empty() ? newRunFolder(experiment) : folder;
        m_training.launch(
            [=, load = m_draft.datasetLoader(), point = m_draft.startingPoint()](const Progress& progress) {
                // A file's name may have been typed just before the click.
                Experiment whole = experiment;
                whole.network = withSourceRead(experiment.network);
                if (point)
                    return startFineTuning(point->file, whole, point->options, out, progress);
                return startRun(whole, load(progress), out);
            },
            step);
    });
}

void Workbench::loadStateDict(const Path& file) {
    auto* dialog = new LoadDialog(m_draft, m_pages);
    m_loadDialog = dialog;
    connect(dialog, &LoadDialog::loaded, this, &Workbench::takeLoad);
    dialog->open();
    if (!file.empty())
        dialog->openFile(file);
}

void Workbench::takeLoad(const AcceptedLoad& load) {
    if (load.purpose == AcceptedLoad::Purpose::Resume)
        return resumeFromPython(load, {});
    if (load.purpose == AcceptedLoad::Purpose::Evaluate)
        return m_pages->goEvaluate().evaluate(load.file, {load.experiment, load.options});
    const std::optional<Draft::StartingPoint>& earlier = m_draft.startingPoint();
    m_draft.startFrom(Draft::StartingPoint{load.file, load.options, load.file.checkpoint.path,
                                           earlier ? earlier->earlierNetwork : m_draft.experiment().network},
                      load.experiment);
    m_pages->goTrain().banner().say(Tone::Good,
                                    tr("The next run starts from %1. Check its settings on the right, and press Train.")
                                        .arg(qs(load.file.checkpoint.path.filename())));
}

void Workbench::resumeFromPython(const AcceptedLoad& load, const ScriptFacts& facts) {
    m_resumeKnowing = [=, this](const ScriptFacts& more) { resumeFromPython(load, more); };
    m_pages->goTrain();
    m_training.launch([=, out = newRunFolder(load.experiment)](const Progress& progress) {
        PythonResume restored = restorePythonRun(load.file, load.experiment, {load.options, {}, facts}, progress);
        std::vector<std::string> checklist;
        std::ranges::stable_sort(restored.checklist, std::greater(), &ChecklistItem::status);
        for (const ChecklistItem& item : restored.checklist)
            checklist.push_back(concat(item.status == ChecklistItem::Status::Restored ? "✓ " : "✗ ", item.part, ", ",
                                       item.statusName(), ": ", item.detail));
        ReadyRun ready = createRun(std::move(restored), out);
        ready.notes.insert(ready.notes.begin(), checklist.begin(), checklist.end());
        return ready;
    });
}

void Workbench::askAboutScript(const std::exception_ptr& cause) {
    try {
        std::rethrow_exception(cause);
    } catch (const ScriptUnclear& question) {
        const auto offer = [this](const ScriptUnclear::Choice& choice) {
            return Banner::Offer{qs(choice.label), [resume = m_resumeKnowing, choice] { resume(choice.facts); }};
        };
        m_pages->trainPage().banner().say(Tone::Warning, question.what(), mapped(question.choices(), offer));
    }
}

void Workbench::newSweep() {
    onceLeaksAreSettled([this] {
        askForSweep(m_pages, m_draft.experiment(), m_library.folder(), [this](const Path& folder) {
            open(folder);
            m_pages->goSweep().train();
        });
    });
}

void Workbench::saveExperiment(const Path& file) {
    m_pages->goTrain().banner().attempt([&] {
        requireExpendable(file, {}, m_draft.experiment().data);
        replaceFile(file, formatExperiment(m_draft.experiment(), file.parent_path()));
        emit opened(file);
        return tr("Saved the experiment as %1.").arg(qs(file));
    });
}

void Workbench::offerToResume() {
    const std::vector<Path> interrupted = m_library.interrupted();
    if (interrupted.empty() || m_training.isActive())
        return;
    const RunSummary run = *m_library.summaryOf(interrupted[0]);
    const bool inSweep = Sweep::isIn(run.parent);
    const auto resume = [=, this] {
        if (!inSweep) {
            m_pages->trainPage().setPace(0);
            return m_pages->goTrain().resume(run.path);
        }
        open(run.parent);
        m_pages->goSweep().train();
    };
    m_pages->trainPage().banner().say(
        Tone::Warning,
        inSweep ? tr("The sweep %1 was interrupted.").arg(qs(run.parent.filename()))
                : tr("%1 was interrupted at epoch %2 of %3. It can go on exactly.")
                      .arg(qs(run.path.filename()), countText(run.epoch), countText(run.experiment.epochs)),
        {{tr("Resume it"), resume}});
}

} // namespace cairn
