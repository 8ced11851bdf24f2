#include "widgets/experiment/draft.h"

#include "core/data/source_files.h"
#include "core/experiment/suggestions.h"
#include "core/network/python/reading/source.h"
#include "core/platform/message.h"
#include "core/run/run_data.h"

#include <QGuiApplication>
#include <QResource>

namespace cairn {
namespace {

/// In milliseconds.
constexpr int pauseInTyping = 250;

Experiment demoExperiment() {
    return parseExperiment(QResource(":/data/listings.toml").uncompressedData().toStdString(), {}, "The demo");
}

Draft::Data readData(DataSpec spec, Draft::Data known, const Progress& progress) {
    Draft::Data data{spec, stampOf(spec, progress)};
    try {
        const bool isRead = known.source && readAlike(known.spec, spec) && known.stamp == data.stamp;
        data.source = isRead ? std::move(*known.source) : readSource(spec, progress);
        data.spec.target = spec.target = suggestTarget(spec, *data.source);
        try {
            data.dataset = prepareDataset(*data.source, spec);
            data.caveats = scoreContextOf(*data.dataset, Split::Validation).caveats;
            data.leaks = leaksAmongInputs(*data.dataset);
        } catch (const Error& error) {
            data.problem = error.what();
        }
        data.profile =
            isRead && known.spec.target == spec.target
                ? std::move(known.profile)
                : profileData(data.source->main, data.dataset ? data.dataset->spec.target : spec.target, progress);
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& error) {
        data.problem = messageOf(error);
    }
    return data;
}

} // namespace

class Draft::Edit : public QUndoCommand {
public:
    Edit(Draft& draft, Experiment after, std::optional<StartingPoint> point, int group = 0)
        : m_draft(draft),
          m_before(draft.m_experiment, draft.m_startingPoint),
          m_after(std::move(after), std::move(point)),
          m_group(group) {}

    void undo() override { m_draft.adopt(m_before.first, m_before.second); }
    void redo() override { m_draft.adopt(m_after.first, m_after.second); }
    int id() const override { return m_group == 0 ? -1 : m_group; }
    bool mergeWith(const QUndoCommand* later) override {
        m_after = static_cast<const Edit*>(later)->m_after;
        return true;
    }

private:
    Draft& m_draft;
    std::pair<Experiment, std::optional<StartingPoint>> m_before;
    std::pair<Experiment, std::optional<StartingPoint>> m_after;
    int m_group;
};

Draft::Draft() : m_experiment(demoExperiment()) {
    // Files are changed in other programs, from which the user then comes back.
    connect(qGuiApp, &QGuiApplication::applicationStateChanged, this, [this](Qt::ApplicationState state) {
        if (state == Qt::ApplicationActive)
            refresh();
    });
    m_typing.setSingleShot(true);
    connect(&m_typing, &QTimer::timeout, this, &Draft::startReadingSource);
    connect(&m_readingSource, &Job::failed, this, [this](const QString& message) {
        takeNetwork({.text = m_experiment.network, .fault = {message.toStdString()}});
    });
    // Source waits for the data, even if the user then cancels that.
    connect(&m_reading, &Job::ended, this, [this] {
        if (!m_networkIsCurrent)
            m_typing.start(0);
    });
    read();
    rereadNetwork();
}

bool Draft::isDemo() const {
    return m_experiment == demoExperiment();
}

void Draft::change(const Experiment& experiment, int group) {
    if (experiment != m_experiment)
        m_history.push(new Edit(*this, experiment, m_startingPoint, group));
}

void Draft::replace(const Experiment& experiment) {
    startFrom(std::nullopt, experiment);
}

void Draft::set(const std::string& key, const std::string& value) {
    Experiment edited = m_experiment;
    applyOverrides(edited, {key + '=' + value});
    change(edited);
}

void Draft::useData(const std::string& source) {
    // The demo's recipe is made to overfit.
    Experiment edited =
        isDemo() ? Experiment{.network = m_experiment.network, .data = m_experiment.data} : m_experiment;
    if (m_startingPoint) {
        edited.recipe.freeze.clear();
        edited.network = m_startingPoint->earlierNetwork.empty() ? edited.network : m_startingPoint->earlierNetwork;
    }
    Experiment suggested = withNewData(edited, source);
    // Nobody wants a preset in place of the class that they have just brought.
    if (python::isPythonSource(edited.network))
        suggested.network = edited.network;
    replace(suggested);
    read();
    rereadNetwork();
}

void Draft::useNetwork(const std::string& text) {
    Experiment edited = m_experiment;
    edited.network = text;
    edited.recipe.freeze.clear();
    replace(edited);
}

void Draft::useTarget(const std::string& column) {
    change(withNewTarget(m_experiment, column));
}

void Draft::adopt(const Experiment& experiment, const std::optional<StartingPoint>& point) {
    m_startingPoint = point;
    const DataSpec loaded = specToLoad();
    const Experiment before = std::exchange(m_experiment, experiment);
    const bool needsData = specToLoad() != loaded;
    if (needsData)
        read();
    if (needsData || before.network != experiment.network || before.recipe.loss != experiment.recipe.loss)
        rereadNetwork(pauseInTyping);
    emit changed();
}

DataSpec Draft::specToLoad() const {
    DataSpec spec = dataToLoad(m_experiment);
    if (python::isPythonSource(m_experiment.network))
        spec.reach = m_reach;
    return spec;
}

void Draft::rereadNetwork(int delay) {
    m_readingSource.cancel();
    m_typing.stop();
    if (!python::isPythonSource(m_experiment.network)) {
        const bool hasData = m_dataIsCurrent && m_data.dataset;
        return takeNetwork(readNetwork(m_experiment.network, m_experiment.recipe.loss,
                                       hasData ? &m_data.dataset->preprocessing : nullptr));
    }
    m_networkIsCurrent = false;
    m_typing.start(delay);
    emit networkChanged();
}

void Draft::startReadingSource() {
    if (m_reading.isBusy())
        return;
    m_readingSource.start(
        {},
        [experiment = m_experiment, data = m_dataIsCurrent ? m_data.dataset : nullptr](const Progress&) {
            return readNetwork(experiment.network, experiment.recipe.loss, data ? &data->preprocessing : nullptr);
        },
        [this](NetworkReading reading) {
            const DataSpec loaded = specToLoad();
            if (reading.network && reading.loss)
                m_reach = reachOf(*reading.network);
            takeNetwork(std::move(reading));
            if (specToLoad() != loaded)
                read();
        });
}

void Draft::takeNetwork(NetworkReading reading) {
    m_network = std::move(reading);
    m_networkIsCurrent = true;
    emit networkChanged();
}

void Draft::read() {
    m_dataIsCurrent = false;
    m_checking.cancel();
    m_reading.start(
        tr("Reading the data…"),
        [spec = specToLoad(), known = m_data](const Progress& progress) { return readData(spec, known, progress); },
        [this](Data data) {
            m_data = std::move(data);
            m_experiment.data.target = m_data.spec.target;
            m_dataIsCurrent = true;
            rereadNetwork();
            emit dataChanged();
            emit changed();
        });
}

void Draft::refresh() {
    if (m_reading.isBusy())
        return;
    m_checking.start(
        {}, [spec = m_data.spec](const Progress& progress) { return stampOf(spec, progress); },
        [this](std::uint64_t stamp) {
            if (stamp != m_data.stamp)
                read();
        });
}

std::function<std::shared_ptr<const Dataset>(const Progress&)> Draft::datasetLoader() const {
    return [experiment = m_experiment, known = m_dataIsCurrent ? m_data.dataset : nullptr, knownSpec = m_data.spec,
            stamp = m_data.stamp](const Progress& progress) {
        const DataSpec spec = dataToLoad(experiment);
        return known && spec.reach == knownSpec.reach && stampOf(spec, progress) == stamp ? known
                                                                                          : loadDataset(spec, progress);
    };
}

std::optional<GivenData> Draft::givenData() const {
    return m_dataIsCurrent && m_data.source ? std::optional(GivenData{m_experiment, *m_data.source}) : std::nullopt;
}

void Draft::startFrom(std::optional<StartingPoint> point, const Experiment& experiment) {
    if (point || m_startingPoint || experiment != m_experiment)
        m_history.push(new Edit(*this, experiment, std::move(point)));
}

} // namespace cairn
