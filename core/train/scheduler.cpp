#include "core/train/scheduler.h"

#include "core/network/notation/arguments.h"

#include <algorithm>
#include <functional>
#include <map>
#include <numbers>

namespace cairn {
namespace {

/// A schedule that depends only on the epoch and on the rates before.
class Timetable : public Scheduler {
public:
    using Formula = std::function<double(std::int64_t epoch, double rate, double initialRate)>;

    Timetable(Dict settings, double rate, Formula formula)
        : m_settings(std::move(settings)), m_formula(std::move(formula)), m_initialRate(rate) {}

    double step(double rate, const Score&) override { return m_formula(++m_epoch, rate, m_initialRate); }
    std::optional<double> initialRate() const override { return m_initialRate; }

    Value stateDict(double rate) const override {
        Dict state = m_settings;
        state.entries.insert(state.entries.end(), {{"base_lrs", Value::list({m_initialRate})},
                                                   {"last_epoch", m_epoch},
                                                   {"_step_count", m_epoch + 1},
                                                   {"_is_initial", false},
                                                   {"_get_lr_called_within_step", false},
                                                   {"_last_lr", Value::list({rate})}});
        return state;
    }

    void load(const Value& state) override {
        const std::vector<Value>& rates = state.at("base_lrs").items();
        if (rates.empty())
            throw Error("The scheduler state has no base_lrs.");
        m_epoch = std::clamp<std::int64_t>(state.at("last_epoch").integer(), 0, std::int64_t{1} << 60);
        m_initialRate = rates[0].number();
    }

private:
    Dict m_settings;
    Formula m_formula;
    double m_initialRate;
    std::int64_t m_epoch = 0;
};

class Plateau : public Scheduler {
public:
    explicit Plateau(const Arguments& given)
        : m_settings{.entries = given.entries()},
          m_rising(given.choice("mode", {"min", "max"}) == "max"),
          m_relative(given.choice("threshold_mode", {"rel", "abs"}) == "rel"),
          m_factor(given.number("factor", 0, 1)),
          m_threshold(given.number("threshold")),
          m_leastRate(given.number("min_lr")),
          m_epsilon(given.number("eps")),
          m_patience(given.integer("patience", 0)),
          m_cooldown(given.integer("cooldown", 0)),
          m_best(worst()) {
        if (m_factor == 1)
            given.fail("factor must be below 1.");
        std::erase_if(m_settings.entries, [](const auto& entry) { return entry.first.text() == "min_lr"; });
    }

    bool needsAccuracy() const override { return m_rising; }

    double step(double rate, const Score& validation) override {
        ++m_epoch;
        const double value = m_rising ? validation.accuracy : validation.loss;
        const double margin = m_rising ? m_threshold : -m_threshold;
        const double bar = m_relative ? m_best * (1 + margin) : m_best + margin;
        ++m_badEpochs;
        if (m_rising ? value > bar : value < bar) {
            m_best = value;
            m_badEpochs = 0;
        }
        if (m_cooling > 0) {
            --m_cooling;
            m_badEpochs = 0;
        }
        if (m_badEpochs <= m_patience)
            return rate;
        m_cooling = m_cooldown;
        m_badEpochs = 0;
        const double lowered = std::max(rate * m_factor, m_leastRate);
        return rate - lowered > m_epsilon ? lowered : rate;
    }

    Value stateDict(double rate) const override {
        Dict state = m_settings;
        state.entries.insert(state.entries.end(), {{"default_min_lr", m_leastRate},
                                                   {"min_lrs", Value::list({m_leastRate})},
                                                   {"last_epoch", m_epoch},
                                                   {"_last_lr", Value::list({rate})},
                                                   {"mode_worse", worst()},
                                                   {"best", m_best},
                                                   {"cooldown_counter", m_cooling},
                                                   {"num_bad_epochs", m_badEpochs}});
        return state;
    }

    void load(const Value& state) override {
        m_best = state.at("best").number();
        m_epoch = state.at("last_epoch").integer();
        m_cooling = state.at("cooldown_counter").integer();
        m_badEpochs = state.at("num_bad_epochs").integer();
    }

private:
    double worst() const { return std::numeric_limits<double>::infinity() * (m_rising ? -1 : 1); }

    Dict m_settings;
    bool m_rising;
    bool m_relative;
    double m_factor;
    double m_threshold;
    double m_leastRate;
    double m_epsilon;
    std::int64_t m_patience;
    std::int64_t m_cooldown;
    double m_best;
    std::int64_t m_epoch = 0;
    std::int64_t m_cooling = 0;
    std::int64_t m_badEpochs = 0;
};

std::unique_ptr<Scheduler> timetable(const Arguments& given, double rate, Timetable::Formula formula) {
    return std::make_unique<Timetable>(Dict{.entries = given.entries()}, rate, std::move(formula));
}

std::unique_ptr<Scheduler> stepped(const Arguments& given, double start) {
    const std::int64_t period = given.integer("step_size");
    const double gamma = given.number("gamma");
    return timetable(given, start, [=](auto epoch, auto rate, auto) { return epoch % period ? rate : rate * gamma; });
}

std::unique_ptr<Scheduler> multiStepped(const Arguments& given, double start) {
    std::map<std::int64_t, std::int64_t> drops;
    for (const std::int64_t milestone : given.integers("milestones"))
        ++drops[milestone];
    Arguments stored = given;
    stored.set("milestones", Dict{Dict::Kind::Counter, {drops.begin(), drops.end()}});
    return timetable(stored, start, [=, gamma = given.number("gamma")](auto epoch, auto rate, auto) {
        return drops.contains(epoch) ? rate * std::pow(gamma, static_cast<double>(drops.at(epoch))) : rate;
    });
}

std::unique_ptr<Scheduler> exponential(const Arguments& given, double start) {
    return timetable(given, start, [gamma = given.number("gamma")](auto, auto rate, auto) { return rate * gamma; });
}

std::unique_ptr<Scheduler> cosine(const Arguments& given, double start) {
    const std::int64_t period = given.integer("T_max");
    const double least = given.number("eta_min");
    const auto wave = [=](std::int64_t epoch) {
        return std::cos(std::numbers::pi * static_cast<double>(epoch) / static_cast<double>(period));
    };
    return timetable(given, start, [=](auto epoch, auto rate, auto initial) {
        // Just after a trough, the ratio below would divide by zero.
        if ((epoch - 1 - period) % (2 * period) == 0)
            return rate + (initial - least) * (1 - wave(1)) / 2;
        return (1 + wave(epoch)) / (1 + wave(epoch - 1)) * (rate - least) + least;
    });
}

std::unique_ptr<Scheduler> plateau(const Arguments& given, double) {
    return std::make_unique<Plateau>(given);
}

struct SchedulerKind {
    std::string_view name;
    std::string_view signature;
    std::unique_ptr<Scheduler> (*make)(const Arguments&, double rate);
    /// A key of its state dict that no kind listed after it has.
    std::string_view mark;
};

constexpr std::array schedulerKinds{
    SchedulerKind{"StepLR", "step_size, gamma=0.1", stepped, "step_size"},
    SchedulerKind{"MultiStepLR", "milestones, gamma=0.1", multiStepped, "milestones"},
    SchedulerKind{"ExponentialLR", "gamma", exponential, "gamma"},
    SchedulerKind{"CosineAnnealingLR", "T_max, eta_min=0.0", cosine, "T_max"},
    SchedulerKind{"ReduceLROnPlateau",
                  "mode='min', factor=0.1, patience=10, threshold=0.0001, threshold_mode='rel', cooldown=0, min_lr=0, "
                  "eps=1e-08",
                  plateau, "num_bad_epochs"},
};

/// The argument that a state dict was made with, where it is kept in another form.
Value argumentIn(const Value& state, const std::string& name) {
    if (name == "min_lr") {
        const std::vector<Value>& rates = state.at("min_lrs").items();
        return rates.empty() ? Value(0) : rates[0];
    }
    if (name != "milestones" || !state.at(name).getIf<Dict>())
        return state.at(name);
    std::vector<Value> milestones;
    for (const auto& [epoch, count] : state.at(name).entries())
        milestones.insert(milestones.end(), std::clamp<std::int64_t>(count.integer(), 0, 100), epoch);
    return Value::list(std::move(milestones));
}

} // namespace

std::unique_ptr<Scheduler> makeScheduler(std::string_view text, double rate) {
    if (trimmed(text).empty())
        return nullptr;
    const Call call = parseCall(text, "scheduler");
    const SchedulerKind& kind = kindCalled(schedulerKinds, call, "scheduler");
    return kind.make(Arguments(call, kind.signature, "train.scheduler"), rate);
}

std::optional<std::string> schedulerTextOf(const Value& state) {
    // CyclicLR has a gamma too, and SequentialLR has milestones of its own.
    if (state.find("max_lrs") || state.find("_schedulers"))
        return std::nullopt;
    for (const SchedulerKind& kind : schedulerKinds) {
        if (!state.find(kind.mark))
            continue;
        Call call{.name = std::string(kind.name)};
        for (const std::string& name : argumentNames(kind.signature))
            call.arguments.push_back({name, argumentIn(state, name)});
        return formatCall(Arguments(call, kind.signature).canonical());
    }
    return std::nullopt;
}

} // namespace cairn
