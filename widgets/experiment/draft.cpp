#include "widgets/experiment/draft.h"

#include "core/data/source_files.h"
#include "core/experiment/suggestions.h"
#include "core/platform/message.h"
#include "core/run/run_data.h"

#include <QGuiApplication>
#include <QResource>

namespace cairn {
namespace {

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
    read();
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
    replace(withNewData(edited, source));
    read();
}

void Draft::useTarget(const std::string& column) {
    change(withNewTarget(m_experiment, column));
}

void Draft::adopt(const Experiment& experiment, const std::optional<StartingPoint>& point) {
    m_startingPoint = point;
    const Experiment before = std::exchange(m_experiment, experiment);
    if (dataToLoad(before) != dataToLoad(experiment))
        read();
    emit changed();
}

void Draft::read() {
    m_dataIsCurrent = false;
    m_checking.cancel();
    m_reading.start(
        tr("Reading the data…"),
        [spec = dataToLoad(m_experiment), known = m_data](const Progress& progress) {
            return readData(spec, known, progress);
        },
        [this](Data data) {
            m_data = std::move(data);
            m_experiment.data.target = m_data.spec.target;
            m_dataIsCurrent = true;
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
    return [spec = dataToLoad(m_experiment), known = m_dataIsCurrent ? m_data.dataset : nullptr,
            stamp = m_data.stamp](const Progress& progress) {
        return known && stampOf(spec, progress) == stamp ? known : loadDataset(spec, progress);
    };
}

std::optional<GivenData> Draft::givenData() const {
    return m_dataIsCurrent && m_data.source ? std::optional(GivenData{m_experiment, *m_data.source}) : std::nullopt;
}

Network Draft::network(const std::string& text) const {
    if (!m_data.dataset || !m_dataIsCurrent)
        return Network(text);
    return objectiveOf(text, m_experiment.recipe.loss, m_data.dataset->preprocessing).network;
}

void Draft::startFrom(std::optional<StartingPoint> point, const Experiment& experiment) {
    if (point || m_startingPoint || experiment != m_experiment)
        m_history.push(new Edit(*this, experiment, std::move(point)));
}

} // namespace cairn
