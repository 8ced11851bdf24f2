#include "core/analysis/python_run/python_resume.h"

#include "core/analysis/python_run/foreign_history.h"
#include "core/analysis/python_run/foreign_optimizer.h"
#include "core/base/dotted_path.h"
#include "core/base/lists.h"
#include "core/run/launch.h"
#include "core/train/generator.h"
#include "core/train/optimizer.h"
#include "core/train/scheduler.h"

#include <algorithm>

namespace cairn {
namespace {

using Status = ChecklistItem::Status;

Value firstOf(const Value& root, std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys)
        if (const Value* found = root.find(key); found && !found->isNone())
            return *found;
    return {};
}

std::optional<std::int64_t> integerAt(const Value& dict, std::string_view key) {
    const Value* found = dict.find(key);
    return found && found->isNumber() ? std::optional(found->integer()) : std::nullopt;
}

/// Takes one part of the checkpoint after another, and keeps the checklist.
class Restorer {
public:
    Restorer(const WeightFile& file, Experiment experiment, const Dataset& data, const PythonResumeOptions& options)
        : m_root(file.checkpoint.root),
          m_experiment(std::move(experiment)),
          m_data(data),
          m_options(options),
          m_network(objectiveOf(newRecord(m_experiment, data)).network) {}

    PythonResume restore(const WeightFile& file) {
        takeWeights(file);
        takeOptimizer();
        m_scheduler = firstOf(m_root, {"scheduler", "lr_scheduler_state_dict", "scheduler_state_dict", "lr_scheduler"});
        if (const Value* list = m_root.find("lr_schedulers"); list && list->getIf<Sequence>() && !list->items().empty())
            m_scheduler = list->items()[0];
        takeEpoch();
        takeScheduler();
        takeGenerator();

        const Origin origin{Origin::Kind::Python, std::filesystem::absolute(file.checkpoint.path), m_state.epoch()};
        LiveRun run(newRecord(m_experiment, m_data, origin), m_data);
        run.restore(m_state);
        m_state.validation = run.validate();
        catchUpScheduler();
        History history = takeHistory();
        takeBest(history);
        run.restore(m_state);
        return {std::move(run), std::move(history), std::move(m_checklist)};
    }

private:
    template <typename... Parts>
    void note(std::string part, Status status, const Parts&... detail) {
        m_checklist.push_back({std::move(part), status, concat(detail...)});
    }

    void takeWeights(WeightFile file) {
        std::vector<std::string> notes;
        for (const NamedArray& named : file.tensors())
            if (const std::string name = splitKey(named.name).second;
                !name.starts_with("running_") && name != "num_batches_tracked")
                m_keysInFile.push_back(named.name);
        for (const Repair& repair : proposeRepairs(file.tensors(), m_network)) {
            // A wrapper's prefix is safe to take off unasked; the checklist still says so.
            if (!repair.network.empty() || (repair.kind != "prefix" && !m_options.load.repair))
                break;
            file = file.repaired(repair);
            notes.push_back(repair.description);
            const std::map<std::string, std::string> renames(repair.renames.begin(), repair.renames.end());
            for (std::string& key : m_keysInFile)
                key = renames.contains(key) ? renames.at(key) : key;
        }
        LoadedWeights loaded = loadInto(file, m_network, m_experiment.seed, m_options.load);
        extend(notes, loaded.notes);
        notes.insert(notes.begin(), counted(std::ssize(loaded.state) - std::ssize(loaded.untouched), "tensor") + '.');
        note("weights", Status::Restored, joined(notes, " "));
        m_state.trainer.model = std::move(loaded.state);
    }

    ParameterOrders parameterOrders() const {
        ParameterOrders orders{.inFile = m_keysInFile};
        for (const Entry& entry : m_network.entries()) {
            if (entry.role != Entry::Role::Parameter)
                continue;
            orders.all.push_back(entry);
            if (!isWithinAny(entry.key, m_experiment.recipe.freeze))
                orders.learning.push_back(entry.key);
        }
        return orders;
    }

    void setOptimizerState(const Value& perParameter) {
        m_state.trainer.optimizer =
            Value::dict({{"state", perParameter}, {"param_groups", Value::list({Value::dict({{"lr", m_rate}})})}});
    }

    void takeOptimizer() {
        std::string& text = m_experiment.recipe.optimizer;
        m_rate = OptimizerSettings(text).learningRate();
        setOptimizerState(Dict{});
        const Value root = m_options.optimizerFile.empty() ? m_root : openCheckpoint(m_options.optimizerFile).root;
        const auto afresh = [&] {
            return concat(text, " starts afresh",
                          OptimizerSettings(text).rule.stateNames.empty()
                              ? ", and has no state to lose."
                              : ", so the curve will part from the unbroken run's.");
        };
        try {
            const std::vector<Value> states = findOptimizerStates(root);
            if (states.empty())
                return note("optimizer", Status::Absent, afresh());
            if (states.size() > 1)
                throw Error("The file holds ", states.size(),
                            " optimizers, and does not say which trained this network.");
            const Value& state = states[0];
            m_steps = stepsTaken(state);
            const std::string given = std::exchange(text, optimizerTextOf(state, text));
            m_rate = state.at("param_groups").items()[0].at("lr").number();
            setOptimizerState(Dict{});
            setOptimizerState(mapOptimizerState(state, OptimizerSettings(text).rule.stateNames, parameterOrders()));
            note("optimizer", Status::Restored, text, ", now at the rate ", formatExact(m_rate),
                 OptimizerSettings(given).text() == text ? "." : ", in place of the experiment's " + given + '.');
        } catch (const Error& reason) {
            note("optimizer", Status::Declined, reason.what(), ' ', afresh());
        }
    }

    /// Counts of finished epochs that the file implies, the most trustworthy first.
    std::vector<std::pair<std::int64_t, std::string>> epochEvidence() const {
        const std::int64_t rows = m_data.of(Split::Fit).rows;
        const std::int64_t batch = m_experiment.recipe.batchSize.value_or(rows);
        const std::int64_t perEpoch =
            std::max<std::int64_t>(1, (rows + (m_experiment.recipe.dropLast ? 0 : batch - 1)) / batch);
        std::vector<std::pair<std::int64_t, std::string>> evidence;
        if (const auto steps = m_steps ? m_steps : integerAt(m_root, "global_step"); steps && *steps % perEpoch == 0)
            evidence.emplace_back(*steps / perEpoch, concat("its ", counted(*steps, "step")));
        if (const auto stepped = integerAt(m_scheduler, "last_epoch"))
            evidence.emplace_back(*stepped, "its scheduler");
        return evidence;
    }

    void takeEpoch() {
        std::int64_t& done = m_state.trainer.epoch;
        const std::optional<std::int64_t> stored = integerAt(m_root, "epoch");
        std::vector<std::pair<std::int64_t, std::string>> evidence = epochEvidence();
        if (!stored) {
            done = evidence.empty() ? 0 : std::max<std::int64_t>(0, evidence[0].first);
            return note("epoch", Status::Absent,
                        evidence.empty() ? "The new run counts from 1."
                                         : concat(counted(done, "epoch"), " done, going by ", evidence[0].second, '.'));
        }
        if (m_options.firstEpoch)
            evidence = {{*stored + 1 - *m_options.firstEpoch, "your answer"}};
        if (m_root.find("pytorch-lightning_version"))
            evidence.emplace_back(*stored + 1, "Lightning's convention");
        for (const std::int64_t count : {*stored, *stored + 1})
            if (!historyIn(m_root, count).empty())
                evidence.emplace_back(count, "the length of its history");
        if (*stored == 0)
            evidence.emplace_back(1, "its being 0");
        const auto found = std::ranges::find_if(evidence, [&](const auto& one) {
            return one.first >= 0 && (one.first == *stored || one.first == *stored + 1);
        });
        if (found == evidence.end())
            throw EpochUnclear(concat("The file says epoch ", *stored,
                                      ", and nothing in it shows whether its script counts from 0 or from 1."),
                               concat("Pass --first-epoch 0 if ", *stored + 1,
                                      " epochs are done, or --first-epoch 1 if ", *stored, " are."));
        done = found->first;
        m_epochOffset = done - *stored;
        note("epoch", Status::Restored, counted(done, "epoch"), " done: the script counts from ", 1 - m_epochOffset,
             ", going by ", found->second, '.');
    }

    void takeScheduler() {
        std::string& text = m_experiment.recipe.scheduler;
        const std::string otherwise = text.empty() ? "The rate stays as it is."
                                                   : text + " counts its epochs from here, so its changes come late.";
        if (m_scheduler.isNone())
            return note("scheduler", Status::Absent, otherwise);
        try {
            const std::optional<std::string> found = schedulerTextOf(m_scheduler);
            if (!found)
                throw Error("It is of a kind that Cairn does not have.");
            if (m_scheduler.at("last_epoch").integer() > m_state.epoch() + 1)
                throw Error("It steps more often than once an epoch.");
            makeScheduler(*found, m_rate)->load(m_scheduler);
            text = *found;
            m_state.trainer.scheduler = m_scheduler;
            note("scheduler", Status::Restored, text,
                 isSchedulerBehind() ? ", saved before its step, which Cairn took." : ".");
        } catch (const Error& reason) {
            note("scheduler", Status::Declined, reason.what(), ' ', otherwise);
        }
    }

    bool isSchedulerBehind() const { return integerAt(m_state.trainer.scheduler, "last_epoch") == m_state.epoch() - 1; }

    void catchUpScheduler() {
        if (!isSchedulerBehind())
            return;
        const std::unique_ptr<Scheduler> scheduler = makeScheduler(m_experiment.recipe.scheduler, m_rate);
        scheduler->load(m_scheduler);
        m_rate = scheduler->step(m_rate, m_state.validation);
        m_state.trainer.scheduler = scheduler->stateDict(m_rate);
        setOptimizerState(Value(m_state.trainer.optimizer.at("state")));
    }

    void takeGenerator() {
        const Value state = firstOf(m_root, {"generator", "generator_state"});
        const char* const otherwise = m_experiment.recipe.batchSize
                                          ? "Batches come in another order than the unbroken run's."
                                          : "Whole-batch training does not need it.";
        try {
            if (!state.isNone())
                Generator(0).setState(state.array());
            m_state.trainer.generator = state;
            note("generator", state.isNone() ? Status::Absent : Status::Restored,
                 state.isNone() ? otherwise : "Batches go on in the same order.");
        } catch (const Error& reason) {
            note("generator", Status::Declined, reason.what(), ' ', otherwise);
        }
        if (m_network.hasDropout())
            note("dropout", Status::Absent, "Cairn draws its own masks, so the curve will differ by their noise.");
    }

    History takeHistory() {
        History history = historyIn(m_root, m_state.epoch());
        note("history", history.empty() ? Status::Absent : Status::Restored,
             history.empty() ? "The curves begin here." : "Earlier epochs are drawn, but cannot be checked out.");
        if (history.empty() && m_state.epoch() > 0)
            history.push_back({.epoch = m_state.epoch(), .validation = m_state.validation});
        return history;
    }

    void takeBest(const History& history) {
        const Monitor monitor = m_experiment.monitor;
        Best& best = m_state.best;
        for (const EpochMetrics& metrics : history)
            best.offer(metrics, monitor);
        const std::optional<StoredBest> stored = bestIn(m_root, monitor);
        const bool usable = stored && stored->monitor.value_or(monitor) == monitor;
        // Scores that two programs computed for one epoch differ in their last digits.
        if (usable && !(std::abs(stored->value - best.value) <= 1e-4 * std::abs(best.value)))
            best.offer({.epoch = stored->epoch ? *stored->epoch + m_epochOffset : someEarlierEpoch,
                        .validation = {stored->value, stored->value}},
                       monitor);
        if (!usable && history.size() < 2)
            return note("best", stored ? Status::Declined : Status::Absent,
                        stored ? concat("Its best score, ", stored->key, ", measures something other than ",
                                        monitorName(monitor), ", which this run is judged by. ")
                               : "",
                        "The best is counted from this checkpoint on.");
        note("best", Status::Restored, formatMonitored(best.value, monitor),
             best.epoch == m_state.epoch()
                 ? ", which is this checkpoint."
                 : concat(best.epoch > 0 ? concat(" at epoch ", best.epoch) : " at an earlier epoch",
                          ". Its weights are not in this file, so best.pt appears once it is beaten."));
    }

    const Value& m_root;
    Experiment m_experiment;
    const Dataset& m_data;
    const PythonResumeOptions& m_options;
    Network m_network;
    std::vector<std::string> m_keysInFile;
    Value m_scheduler;
    std::optional<std::int64_t> m_steps;
    double m_rate = 0;
    std::int64_t m_epochOffset = 0;
    RunState m_state;
    Checklist m_checklist;
};

} // namespace

PythonResume restorePythonRun(const WeightFile& file, Experiment experiment, const Dataset& data,
                              const PythonResumeOptions& options) {
    return Restorer(file, std::move(experiment), data, options).restore(file);
}

ReadyRun createRun(PythonResume resume, std::shared_ptr<const Dataset> data, const Path& folder) {
    const LiveRun& run = resume.run;
    if (run.ending() == Ending::Finished)
        throw Error("The checkpoint has done ", counted(run.epoch(), "epoch"), ", and train.epochs, the total, is ",
                    run.record().experiment.epochs, ". Raise it.");
    const RunCheckpoint here{run.record(), run.state()};
    const bool isBest = run.epoch() > 0 && run.best().epoch == run.epoch();
    return createRun(std::move(resume.run), std::move(data), folder, std::move(resume.history),
                     isBest ? &here : nullptr);
}

} // namespace cairn
