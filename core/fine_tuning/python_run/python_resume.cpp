#include "core/fine_tuning/python_run/python_resume.h"

#include "core/analysis/interpretation/interpretation.h"
#include "core/base/dotted_path.h"
#include "core/base/lists.h"
#include "core/fine_tuning/python_run/foreign_epochs.h"
#include "core/fine_tuning/python_run/foreign_history.h"
#include "core/fine_tuning/python_run/foreign_optimizer.h"
#include "core/fine_tuning/python_run/foreign_scheduler.h"
#include "core/run/training/launch.h"
#include "core/train/engine_library.h"
#include "core/train/optimizer_settings.h"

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

/// Takes one part of the checkpoint after another, and keeps the checklist.
class Restorer {
public:
    Restorer(const WeightFile& file, Experiment experiment, const Dataset& data, const PythonResumeOptions& options)
        : m_root(file.checkpoint.root),
          m_experiment(std::move(experiment)),
          m_data(data),
          m_options(options),
          m_network(objectiveOf(newRecord(m_experiment, data)).network),
          m_schedulers(findSchedulerStates(m_root)) {}

    PythonResume restore(const WeightFile& file) {
        takeWeights(file);
        takeOptimizer();
        takeEpoch();
        measure();
        StoredHistory history = historyIn(m_root, m_state.epoch(), m_state.validation);
        takeScheduler(history.epochs);
        takeGenerator();
        takeHistory(history);
        takeBest(history.epochs);

        const Origin origin{Origin::Kind::Python, std::filesystem::absolute(file.checkpoint.path), m_state.epoch()};
        LiveRun run(newRecord(m_experiment, m_data, origin), m_data);
        run.restore(m_state);
        return {std::move(run), std::move(history.epochs), std::move(m_checklist)};
    }

private:
    template <typename... Parts>
    void note(std::string part, Status status, const Parts&... detail) {
        m_checklist.push_back({std::move(part), status, concat(detail...)});
    }

    /// An Error declines the part, and `otherwise` says what the run does without it.
    void attempt(std::string part, const auto& take, const auto& otherwise) {
        try {
            const std::optional<std::string> account = take();
            note(std::move(part), account ? Status::Restored : Status::Absent, account ? *account : otherwise());
        } catch (const ScriptUnclear&) {
            throw;
        } catch (const Error& reason) {
            note(std::move(part), Status::Declined, reason.what(), ' ', otherwise());
        }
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
        extend(notes, loaded.allNotes());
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

    void setOptimizerState(const Value& perParameter, double rate) {
        m_state.trainer.optimizer =
            Value::dict({{"state", perParameter}, {"param_groups", Value::list({Value::dict({{"lr", rate}})})}});
    }

    void takeOptimizer() {
        std::string& text = m_experiment.recipe.optimizer;
        setOptimizerState(Dict{}, OptimizerSettings(text).learningRate());
        const Value root = m_options.optimizerFile.empty() ? m_root : openCheckpoint(m_options.optimizerFile).root;
        const auto take = [&]() -> std::optional<std::string> {
            const std::vector<Value> states = findOptimizerStates(root);
            if (states.empty())
                return std::nullopt;
            if (states.size() > 1)
                throw Error("The file holds ", states.size(),
                            " optimizers, and does not say which trained this network.");
            const Value& state = states[0];
            m_steps = stepsTaken(state);
            const std::string given = std::exchange(text, optimizerTextOf(state, text, m_options.facts));
            const double rate = m_rate.emplace(state.at("param_groups").items()[0].at("lr").number());
            setOptimizerState(Dict{}, rate);
            setOptimizerState(mapOptimizerState(state, OptimizerSettings(text).stateNames, parameterOrders()), rate);
            return concat(text, ", now at the rate ", formatExact(rate),
                          OptimizerSettings(given).text() == text ? "."
                                                                  : ", in place of the experiment's " + given + '.');
        };
        attempt("optimizer", take, [&] {
            return concat(text, " starts afresh",
                          OptimizerSettings(text).stateNames.empty()
                              ? ", and has no state to lose."
                              : ", so the curve will part from the unbroken run's.");
        });
    }

    void takeEpoch() {
        const std::int64_t rows = m_data.of(Split::Fit).rows;
        const std::int64_t batch = m_experiment.recipe.batchSize.value_or(rows);
        const std::int64_t perEpoch =
            std::max<std::int64_t>(1, (rows + (m_experiment.recipe.dropLast ? 0 : batch - 1)) / batch);
        EpochClues clues{m_steps, m_schedulers.size() == 1 ? schedulerSteps(m_schedulers[0]) : std::nullopt, perEpoch};
        for (const NamedArray& tensor : m_state.trainer.model)
            if (tensor.name.ends_with("num_batches_tracked"))
                clues.batchesTracked = Value(tensor.array).integer();
        const EpochCount count = countEpochs(m_root, clues, m_options.facts);
        if (count.done >= m_experiment.epochs)
            throw Error("The checkpoint has done ", counted(count.done, "epoch"), ", and train.epochs, the total, is ",
                        m_experiment.epochs, ". Raise it.");
        m_state.trainer.epoch = count.done;
        m_epochOffset = count.offset;
        note("epoch", count.isInFile ? Status::Restored : Status::Absent, count.account);
        if (const std::int64_t steps = m_steps.value_or(0); steps > 0 && count.done > 0 && !count.isMidEpoch &&
                                                            steps % count.done == 0 && steps / count.done != perEpoch)
            note("batch size", Status::Absent, "The script took ", counted(steps / count.done, "step"),
                 " an epoch and this experiment takes ", perEpoch, ", so the curve will part from the unbroken run's.");
    }

    void measure() {
        LiveRun run(newRecord(m_experiment, m_data), m_data);
        run.restore(m_state);
        m_state.validation = run.validate();
    }

    void takeScheduler(const History& history) {
        std::string& text = m_experiment.recipe.scheduler;
        const auto take = [&]() -> std::optional<std::string> {
            if (m_schedulers.empty())
                return std::nullopt;
            if (m_schedulers.size() > 1)
                throw Error("The file holds ", m_schedulers.size(), " schedulers, and Cairn trains with one.");
            const TakenSchedule taken =
                takeSchedule(m_schedulers[0],
                             {m_state.epoch(), OptimizerSettings(m_experiment.recipe.optimizer).learningRate(), m_rate,
                              m_state.validation, m_data.of(Split::Validation).rows,
                              mapped(history, &EpochMetrics::validation), text},
                             m_options.facts);
            text = taken.text;
            m_state.trainer.scheduler = taken.state;
            setOptimizerState(Value(m_state.trainer.optimizer.at("state")), taken.rate);
            return taken.account;
        };
        attempt("scheduler", take, [&] {
            return text.empty() ? "The rate stays as it is."
                                : text + " counts its epochs from here, so its changes come late.";
        });
    }

    void takeGenerator() {
        const auto take = [&]() -> std::optional<std::string> {
            const Value state = firstOf(m_root, {"generator", "generator_state"});
            if (state.isNone())
                return std::nullopt;
            engine().checkGeneratorState(state.array());
            m_state.trainer.generator = state;
            return "Batches go on in the same order.";
        };
        attempt("generator", take, [&] {
            return m_experiment.recipe.batchSize ? "Batches come in another order than the unbroken run's."
                                                 : "Whole-batch training does not need it.";
        });
        if (m_network.has(OperationKind::Family::Dropout))
            note("dropout", Status::Absent, "Cairn draws its own masks, so the curve will differ by their noise.");
    }

    void takeHistory(StoredHistory& stored) {
        History& history = stored.epochs;
        const bool isWhole = stored.leftOut.empty();
        note("history",
             !isWhole          ? Status::Declined
             : history.empty() ? Status::Absent
                               : Status::Restored,
             isWhole ? ""
                     : concat("These weights do not score on the validation rows what the file has last in ",
                              listed(stored.leftOut, 4), ". "),
             history.empty()
                 ? "The curves begin here."
                 : concat(isWhole ? "Earlier epochs" : "Its other lists", " are drawn, but cannot be checked out."));
        if (m_state.epoch() == 0)
            return;
        if (history.empty())
            history.push_back({.epoch = m_state.epoch()});
        history.back().validation = m_state.validation;
        m_scoresCompare = isWhole;
    }

    void takeBest(const History& history) {
        const Monitor monitor = m_experiment.monitor;
        Best& best = m_state.best;
        for (const EpochMetrics& metrics : history)
            best.offer(metrics, monitor);
        const std::optional<StoredBest> stored = bestIn(m_root, monitor);
        const bool usable = stored && stored->monitor == monitor && m_scoresCompare;
        if (usable && !areClose(stored->value, best.value))
            best.offer({.epoch = stored->epoch && m_epochOffset ? *stored->epoch + *m_epochOffset : someEarlierEpoch,
                        .validation = {stored->value, stored->value, stored->value}},
                       monitor);
        if (!usable && (history.size() < 2 || std::isnan(monitored(history[0].validation, monitor))))
            return note("best", stored ? Status::Declined : Status::Absent,
                        stored ? concat("Its best score, ", stored->key, ", is not known to be the ",
                                        monitorName(monitor), " that this run is judged by. ")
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
    std::vector<Value> m_schedulers;
    std::vector<std::string> m_keysInFile;
    /// These two are the file's optimizer's.
    std::optional<std::int64_t> m_steps;
    std::optional<double> m_rate;
    std::optional<std::int64_t> m_epochOffset;
    /// False once the file's held-out scores have proved to be unlike Cairn's.
    bool m_scoresCompare = true;
    RunState m_state;
    Checklist m_checklist;
};

/// The experiment stands for the script, so its default scaling holds unless the weights clearly had another.
Interpretation readingToGoOnWith(const WeightFile& file, const Experiment& experiment, LoadOptions load,
                                 const Progress& progress) {
    load.repair = true;
    const GivenData given{experiment, readSource(experiment.data, progress)};
    if (!given.source.main.images && !experiment.data.standardise) {
        GivenData standard = given;
        standard.experiment.data.standardise = true;
        if (Interpretation found = interpret(file, standard, {load}, progress); !found.better) {
            found.notes.emplace_back("The file does not say how its inputs were scaled. They are standardised, as the "
                                     "experiment has it, and no other scaling fits clearly better.");
            return found;
        }
    }
    return interpret(file, given, {load}, progress);
}

} // namespace

PythonResume restorePythonRun(const WeightFile& file, const Experiment& experiment, const PythonResumeOptions& options,
                              const Progress& progress) {
    const Interpretation found = readingToGoOnWith(file, experiment, options.load, progress);
    PythonResume resume = Restorer(file, found.experiment, *found.data, options).restore(file);
    resume.data = found.data;
    resume.notes = found.summary();
    extend(resume.notes, found.diagnosis.warnings);
    return resume;
}

ReadyRun createRun(PythonResume resume, const Path& folder) {
    const LiveRun& run = resume.run;
    const RunCheckpoint here{run.record(), run.state()};
    const bool isBest = run.best().hasEpoch() && run.best().epoch == run.epoch();
    ReadyRun ready =
        createRun(std::move(resume.run), resume.data, folder, std::move(resume.history), isBest ? &here : nullptr);
    extend(ready.notes, resume.notes);
    return ready;
}

} // namespace cairn
