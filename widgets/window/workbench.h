#pragma once

#include "widgets/experiment/draft.h"
#include "widgets/runs/library.h"
#include "widgets/train/training.h"

#include <QPointer>

namespace cairn {

class ExperimentForm;
class LibraryPanel;
class LoadDialog;
class Pages;
struct AcceptedLoad;
struct KnownPath;
struct ScriptFacts;

/// What the user can ask for, whether by menu, button, drop or command line. It joins the models to the three parts
/// of the window, which must be destroyed before it is.
class Workbench : public QObject {
    Q_OBJECT

public:
    explicit Workbench(const Path& workspace);

    /// An experiment, a lesson, a run, a sweep, a log, a checkpoint, data, or a network's source.
    void open(const Path& path);
    /// Two checkpoints are compared, and one is matched against source that comes with it.
    void openAll(const std::vector<Path>& given);
    /// Into `folder`, or else a new one in the workspace.
    void train(bool step = false, const Path& folder = {});
    void loadStateDict(const Path& file = {});
    void newSweep();
    void saveExperiment(const Path& file);

    /// Whether a file, the data or the network is being read.
    bool isReading();
    Draft& draft() { return m_draft; }
    Training& training() { return m_training; }
    Library& library() { return m_library; }
    LibraryPanel* panel() const { return m_panel; }
    Pages* pages() const { return m_pages; }
    ExperimentForm* form() const { return m_form; }

signals:
    void opened(const cairn::Path& path);

private:
    void show(const KnownPath& known);
    void openSource(const Path& file);
    void openExperiment(const Path& file);
    void showSelection();
    void takeLoad(const AcceptedLoad& load);
    void resumeFromPython(const AcceptedLoad& load, const ScriptFacts& facts);
    /// `cause` is a ScriptUnclear.
    void askAboutScript(const std::exception_ptr& cause);
    void offerToResume();
    void whenDataIsRead(const std::function<void()>& action);
    /// Asks first about any input that gives the target away, unless the user has chosen to keep it.
    void onceLeaksAreSettled(const std::function<void()>& action);
    Path newRunFolder(const Experiment& experiment) const;

    Draft m_draft;
    Training m_training;
    Library m_library;
    LibraryPanel* m_panel;
    Pages* m_pages;
    ExperimentForm* m_form;
    QPointer<LoadDialog> m_loadDialog;
    QMetaObject::Connection m_awaitingData;
    /// With the source and the target that they are for.
    std::tuple<std::string, std::string, std::vector<Leak>> m_keptLeaks;
    std::function<void(const ScriptFacts&)> m_resumeKnowing;
    Job m_openingSource;
    /// What waits for that.
    std::function<void()> m_afterSource;
};

} // namespace cairn
