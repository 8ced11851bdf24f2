#pragma once

#include "core/analysis/loading/load_report.h"
#include "core/analysis/loading/loading.h"
#include "core/analysis/network_reading.h"
#include "core/data/profile.h"
#include "widgets/base/job.h"

#include <QTimer>
#include <QUndoStack>

namespace cairn {

/// The experiment that is being edited, with its data and its network, which it reads in the background.
class Draft : public QObject {
    Q_OBJECT

public:
    struct Data {
        DataSpec spec;
        /// Of its files, just before they were read.
        std::uint64_t stamp = 0;
        /// Empty if it could not be read. The others are set as far as `problem` allowed.
        std::optional<Source> source;
        DataProfile profile;
        std::shared_ptr<const Dataset> dataset;
        std::string problem;
        /// What a score on the validation rows would suffer from.
        std::vector<std::string> caveats;
        std::vector<Leak> leaks;
    };
    struct StartingPoint {
        WeightFile file;
        LoadOptions options;
        /// What the user knows the weights as. `file` may be a run's copy of them.
        Path origin;
        /// The draft's, if the file's network has taken its place.
        std::string earlierNetwork;
    };

    /// Starts as the demo.
    Draft();

    const Experiment& experiment() const { return m_experiment; }
    bool isDemo() const;
    /// Edits with the same `group`, other than 0, undo together.
    void change(const Experiment& experiment, int group = 0);
    /// Another experiment altogether, which starts from its seed's weights.
    void replace(const Experiment& experiment);
    /// Throws an Error if the value does not suit the setting.
    void set(const std::string& key, const std::string& value);
    /// Also picks a target, and a network if the present one is for the other kind of data.
    /// A checkpoint to start from was chosen for the old data, and goes with it.
    void useData(const std::string& source);
    /// Leaves to Cairn again whatever was settled for the old target.
    void useTarget(const std::string& column);
    QUndoStack& history() { return m_history; }

    const Data& data() const { return m_data; }
    /// Whether data() belongs to the experiment as it now is.
    bool dataIsCurrent() const { return m_dataIsCurrent; }
    Job& reading() { return m_reading; }
    /// Work for a Job, which gives the data as its files are by then: what has been read, unless they have changed.
    std::function<std::shared_ptr<const Dataset>(const Progress&)> datasetLoader() const;
    /// Looks at the files in the background, and reads them again if they have changed.
    void refresh();
    /// Empty without data.
    std::optional<GivenData> givenData() const;

    /// Another network, which starts from its seed's weights.
    void useNetwork(const std::string& text);
    /// Over the data's shapes, if they are known. A chain is read at once, and source in the background.
    const NetworkReading& network() const { return m_network; }
    /// Whether network() belongs to the experiment as it now is.
    bool networkIsCurrent() const { return m_networkIsCurrent; }

    const std::optional<StartingPoint>& startingPoint() const { return m_startingPoint; }
    /// Changes both in one step, which is undone as one.
    void startFrom(std::optional<StartingPoint> point, const Experiment& experiment);

signals:
    void changed();
    void dataChanged();
    /// A reading of the network has begun or ended.
    void networkChanged();

private:
    class Edit;

    void adopt(const Experiment& experiment, const std::optional<StartingPoint>& point);
    void read();
    DataSpec specToLoad() const;
    /// After `delay` milliseconds in which it has not been asked again.
    void rereadNetwork(int delay = 0);
    void startReadingSource();
    void takeNetwork(NetworkReading reading);

    Experiment m_experiment;
    QUndoStack m_history;
    Data m_data;
    bool m_dataIsCurrent = false;
    std::optional<StartingPoint> m_startingPoint;
    NetworkReading m_network;
    bool m_networkIsCurrent = false;
    /// Of the last source that took the data. It decides how a target is scaled.
    Bounds m_reach;
    QTimer m_typing;
    Job m_readingSource;
    Job m_reading;
    Job m_checking;
};

} // namespace cairn
