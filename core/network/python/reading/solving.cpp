#include "core/network/python/reading/solving.h"

#include "core/base/value_lists.h"
#include "core/network/python/reading/argument_roles.h"
#include "core/network/python/reading/choosing.h"
#include "core/network/python/reading/data_fitting.h"
#include "core/network/python/reading/trial_bench.h"
#include "core/network/python/syntax/literals.h"

namespace cairn::python {
namespace {

using Origin = NetworkArgument::Origin;

std::int64_t outputWidthIn(const StateDict& tensors) {
    const auto last =
        std::find_if(tensors.rbegin(), tensors.rend(), [](auto& one) { return one.array.shape().size() > 1; });
    return last == tensors.rend() ? 0 : last->array.shape()[0];
}

constexpr std::int64_t firstLazySize = 100'003;

/// Finds the arguments of one class or function.
class Solver {
public:
    Solver(TrialBench& bench, NetworkCall given, const CheckpointFacts& checkpoint)
        : m_bench(bench), m_given(std::move(given)), m_checkpoint(checkpoint), m_best(withHolesFilled(m_given)) {
        takeStoredSettings();
        sizeLazyLayers();
    }

    const NetworkCall& given() const { return m_given; }
    const Trial& best() const { return m_best; }
    bool isAsWritten() const { return m_best.call.keywords.size() == m_given.keywords.size() + m_stored.size(); }

    void improve() {
        for (bool hasImproved = true; hasImproved && !m_best.failure && !fits(m_best);) {
            const Misfit before = m_best.misfit;
            for (const NetworkArgument& argument : freeArguments())
                if (!fits(m_best))
                    improveBy(argument.name);
            // A size such as 64 * (side // 4) ** 2 is searched for only when nothing simpler helps.
            for (const NetworkArgument& argument : freeArguments())
                if (m_best.misfit == before && argument.value.getIf<std::int64_t>())
                    bisect(argument.name);
            hasImproved = m_best.misfit < before;
        }
    }

    /// Throws for a value that was only tried, and that the shapes do not confirm.
    std::vector<std::string> account(const Source& source) {
        std::vector<std::string> solved;
        std::vector<std::string> assumed;
        std::map<std::string, Names> reach;
        for (const NetworkArgument& argument : freeArguments())
            reach[argument.name] = sizesThatFollow(argument);
        // Two unknowns that show only as their product are not solved.
        for (bool hasSettled = true; std::exchange(hasSettled, false);)
            for (const auto& [name, error] : std::map(m_holes))
                if (std::ranges::any_of(reach[name], [&, &own = name](const std::string& size) {
                        return size.empty() || std::ranges::none_of(m_holes, [&](auto& other) {
                                   return other.first != own && reach[other.first].contains(size);
                               });
                    }))
                    hasSettled = m_holes.erase(name) > 0;
        for (const NetworkArgument& argument : freeArguments()) {
            const std::string text = concat(argument.name, '=', formatLiteral(argument.value));
            if (m_holes.contains(argument.name))
                ask(source, argument.name);
            if (m_best.call.find(argument.name) && !m_stored.contains(argument.name) && hasRival(source, argument)) {
                m_holes.emplace(argument.name, PythonError(0, ""));
                ask(source, argument.name);
            }
            if (m_best.call.find(argument.name) && !m_stored.contains(argument.name))
                solved.push_back(text);
            else if (!m_stored.contains(argument.name) && roleOf(argument.name) == ArgumentRole::Heads &&
                     mentions(argument.name, {"head"}))
                assumed.push_back(text);
        }
        std::vector<std::string> notes;
        if (!solved.empty())
            notes.push_back(concat("Solved from the checkpoint's shapes: ", listed(solved, 20), '.'));
        if (!m_stored.empty())
            notes.push_back(concat("Taken from the checkpoint's own settings: ",
                                   listed(std::vector(m_stored.begin(), m_stored.end()), 20), '.'));
        if (!assumed.empty())
            notes.push_back(
                concat("Shapes seldom show a number of heads, so the source's own stands: ", listed(assumed), '.'));
        return notes;
    }

    NetworkCall call() const {
        NetworkCall call = m_best.call;
        const std::int64_t width = outputWidthIn(m_checkpoint.tensors);
        // One output for two classes is the file's choice, which the data would not make.
        if (m_checkpoint.leavesOutputsOpen && width > 1)
            std::erase_if(call.keywords, [&](auto& one) {
                return !m_given.find(one.first) && roleOf(one.first) == ArgumentRole::Outputs &&
                       one.second == std::to_string(width);
            });
        return call;
    }

private:
    [[noreturn]] void ask(const Source& source, const std::string& name) const {
        if (!m_bench.hasSteps())
            throw source.errorFrom(*m_bench.build(m_given).failure);
        NetworkCall known = m_best.call;
        std::erase_if(known.keywords, [&](const auto& one) { return m_holes.contains(one.first); });
        PythonError error(m_holes.at(name).line, "Neither the source nor the checkpoint's shapes tell it.");
        error.needed = name;
        throw askingError(source, known, error);
    }

    /// Whether a number next to the solved one gives the same shapes, as one that is divided may, and yet computes
    /// something else.
    bool hasRival(const Source& source, const NetworkArgument& argument) {
        if (!fits(m_best) || !argument.value.getIf<std::int64_t>() || argument.name.starts_with(lazyPrefix))
            return false;
        return std::ranges::any_of(std::array{1, -1}, [&](int step) {
            const Trial other = with(argument.name, argument.value.integer() + step);
            if (other.failure || other.shapes != m_best.shapes)
                return false;
            const Graph graph = fitToGuess(source, m_best.call).graph;
            return graph.operations.empty() || !callsAlike(graph, fitToGuess(source, other.call).graph);
        });
    }

    const Value* storedSetting(const std::string& name) const {
        const auto& settings = m_checkpoint.settings;
        const auto found =
            std::ranges::find(settings, name.substr(name.rfind('.') + 1), &std::pair<std::string, Value>::first);
        return found == settings.end() ? nullptr : &found->second;
    }

    static std::string pythonFor(const Value& value) {
        return value.getIf<std::string>() ? quoted(value.text()) : formatLiteral(value);
    }

    /// Gives each unknown that the network needs some value with which it can be built.
    Trial withHolesFilled(const NetworkCall& call, int depth = 0) {
        constexpr int mostHoles = 200;
        Trial trial = m_bench.build(call);
        if (!trial.failure || trial.failure->needed.empty() || call.find(trial.failure->needed) || depth == mostHoles)
            return trial;
        const std::string name = trial.failure->needed;
        if (name == checkpointIsGiven)
            return withHolesFilled(call.with(name, "True"), depth + 1);
        // A lazy layer's size is one of its weight's, where a number that no other size has will show.
        if (name.starts_with(lazyPrefix))
            return withHolesFilled(call.with(name, std::to_string(firstLazySize + depth)), depth + 1);
        if (const Value* const stored = storedSetting(name)) {
            m_stored.insert(name);
            return withHolesFilled(call.with(name, pythonFor(*stored)), depth + 1);
        }
        for (const std::string& value : trialValues(name)) {
            if (Trial next = withHolesFilled(call.with(name, value), depth + 1); !next.failure) {
                m_holes.emplace(name, *trial.failure);
                return next;
            } else if (next.failure->raised.empty()) {
                return next;
            } else if (depth >= 2 && next.call.keywords.size() > call.keywords.size() + 1) {
                // A value is worth changing if a check refuses it, but seldom if a later one has failed.
                break;
            }
        }
        return trial;
    }

    void sizeLazyLayers() {
        NetworkCall call = m_best.call;
        for (auto& [name, value] : call.keywords)
            for (const auto& [key, shape] :
                 name.starts_with(lazyPrefix) && !m_given.find(name) ? m_best.shapes : Shapes())
                if (const auto own = m_best.wanted->find(key);
                    own != m_best.wanted->end() && own->second.size() == shape.size())
                    for (std::size_t axis = 0; axis < shape.size(); ++axis)
                        if (value == std::to_string(shape[axis]))
                            value = std::to_string(own->second[axis]);
        if (call.keywords != m_best.call.keywords)
            m_best = m_bench.build(call);
    }

    void takeStoredSettings() {
        NetworkCall call = m_best.call;
        Names names = m_stored;
        for (const NetworkArgument& argument : m_best.arguments)
            if (const Value* const stored = storedSetting(argument.name);
                stored && argument.origin != Origin::Given && *stored != argument.value) {
                call = call.with(argument.name, pythonFor(*stored));
                names.insert(argument.name);
            }
        if (Trial trial = names.size() > m_stored.size() ? m_bench.build(call) : Trial();
            trial.wanted && trial.misfit <= m_best.misfit)
            std::tie(m_best, m_stored) = std::pair(std::move(trial), names);
    }

    std::vector<NetworkArgument> freeArguments() const {
        std::vector<NetworkArgument> free;
        for (const NetworkArgument& argument : m_best.arguments) {
            const bool isUsers =
                argument.origin == Origin::Given && (m_given.find(argument.name) || !m_best.call.find(argument.name));
            if (!isUsers && argument.name != checkpointIsGiven && !argument.value.isNone() &&
                (!argument.value.getIf<double>() || m_holes.contains(argument.name)))
                free.push_back(argument);
        }
        return free;
    }

    Value valueOf(const std::string& name) const {
        const auto found = std::ranges::find(m_best.arguments, name, &NetworkArgument::name);
        return found == m_best.arguments.end() ? Value() : found->value;
    }

    Trial with(const std::string& name, const Value& value) {
        return m_bench.build(m_best.call.with(name, formatLiteral(value)));
    }

    bool take(Trial trial) { return trial.misfit < m_best.misfit && (m_best = std::move(trial), true); }

    /// The network with another value for the argument, and by how much that differs.
    std::pair<Trial, std::int64_t> nudged(const std::string& name, const Value& value) {
        if (const auto* flag = value.getIf<bool>())
            return {with(name, !*flag), 1};
        if (value.getIf<Sequence>())
            return {
                with(name, listOf(integersIn(value), [](std::int64_t size) { return 2 * size + (size == 0 ? 1 : 0); })),
                1};
        const std::int64_t now = std::clamp<std::int64_t>(static_cast<std::int64_t>(value.number()), 0, 1'000'000'000);
        for (const std::int64_t step : {std::max<std::int64_t>(now, 1), std::int64_t{1}, std::int64_t{-1}})
            if (Trial trial = with(name, now + step); !trial.failure)
                return {std::move(trial), step};
        return {Trial(), 0};
    }

    /// As "key/axis". An empty one stands for the set of keys.
    Names sizesThatFollow(const NetworkArgument& argument) {
        Names sizes;
        if (!m_holes.contains(argument.name))
            return sizes;
        const Trial other = nudged(argument.name, argument.value).first;
        if (other.wanted && other.shapes.size() != m_best.shapes.size())
            sizes.insert("");
        for (const auto& [key, shape] : m_best.shapes)
            if (const auto changed = other.shapes.find(key); changed != other.shapes.end())
                for (std::size_t axis = 0; axis < std::min(shape.size(), changed->second.size()); ++axis)
                    if (shape[axis] != changed->second[axis])
                        sizes.insert(concat(key, '/', axis));
        return sizes;
    }

    struct WrongSize {
        std::string key;
        std::size_t axis;
        std::int64_t now;
        std::int64_t other;
        std::int64_t wanted;
    };

    /// The sizes that do not fit, and that the other network has changed.
    std::vector<WrongSize> wrongSizesMovedBy(const Trial& other) const {
        std::vector<WrongSize> moved;
        for (const auto& [key, shape] : m_best.shapes) {
            const auto wanted = m_best.wanted->find(key);
            const auto changed = other.shapes.find(key);
            if (wanted == m_best.wanted->end() || changed == other.shapes.end() ||
                wanted->second.size() != shape.size() || changed->second.size() != shape.size())
                continue;
            for (std::size_t axis = 0; axis < shape.size(); ++axis)
                if (shape[axis] != wanted->second[axis] && shape[axis] != changed->second[axis])
                    moved.push_back({key, axis, shape[axis], changed->second[axis], wanted->second[axis]});
        }
        return moved;
    }

    void improveBy(const std::string& name) {
        constexpr std::int64_t mostBlocks = 64;
        const Value value = valueOf(name);
        if (value.getIf<Sequence>())
            return improveList(name, integersIn(value));
        if (value.isNone() || value.getIf<double>())
            return;
        auto [other, step] = nudged(name, value);
        if (value.getIf<bool>() || step == 0)
            return void(take(std::move(other)));
        const std::int64_t now = value.integer();
        std::set<std::int64_t> guesses;
        for (const WrongSize& size : wrongSizesMovedBy(other))
            if (const std::int64_t gap = (size.wanted - size.now) * step;
                gap % (size.other - size.now) == 0 && guesses.size() < 6)
                guesses.insert(now + gap / (size.other - size.now));
        // It counts layers. The number of keys, too, grows with it in a straight line.
        if (const std::int64_t more = std::ssize(other.shapes) - std::ssize(m_best.shapes);
            more != 0 && !m_best.hasAllKeys)
            for (const std::int64_t beside : {0, 1, -1})
                guesses.insert(std::min(
                    mostBlocks, now + (std::ssize(*m_best.wanted) - std::ssize(m_best.shapes)) * step / more + beside));
        for (const std::int64_t guess : guesses)
            if (guess >= 0 && guess != now)
                take(with(name, guess));
        // Or as its logarithm does.
        for (const std::int64_t guess : {1, 2, 3, 4, 8, 16})
            if (!m_best.hasAllKeys && other.wanted && m_holes.contains(name) &&
                other.shapes.size() != m_best.shapes.size())
                take(with(name, guess));
    }

    /// A list is tried as each run of the widths of the file's layers, and then number by number.
    void improveList(const std::string& name, Shape now) {
        constexpr std::size_t mostWidths = 12;
        Shape widths;
        for (const auto& [key, array] : m_checkpoint.tensors)
            if (const Shape& shape = array.shape(); shape.size() > 1)
                extend(widths, widths.empty() ? Shape{shape[1], shape[0]} : Shape{shape[0]});
        const Trial other = nudged(name, listOf(now)).first;
        if (other.wanted && other.shapes == m_best.shapes && !now.empty())
            return;
        for (std::size_t first = 0; first < std::min<std::size_t>(widths.size(), 3) && widths.size() <= mostWidths;
             ++first)
            for (std::size_t end = first + 1; end <= widths.size() && !fits(m_best); ++end)
                take(with(name, listOf(std::span(widths).subspan(first, end - first))));
        now = integersIn(valueOf(name));
        for (std::size_t at = 0; at < std::min(now.size(), mostWidths) && !fits(m_best); ++at) {
            const auto changed = [&](std::int64_t size) {
                Shape list = now;
                list[at] = size;
                return with(name, listOf(list));
            };
            for (const std::int64_t step : {1, -1})
                while (now[at] + step > 0 && !m_best.hasAllKeys && take(changed(now[at] + step)))
                    now[at] += step;
            if (const std::vector<WrongSize> moved = wrongSizesMovedBy(changed(2 * now[at])); !moved.empty())
                if (const std::int64_t size = now[at] * moved[0].wanted / std::max<std::int64_t>(1, moved[0].now);
                    take(changed(size)))
                    now[at] = size;
        }
    }

    void bisect(const std::string& name) {
        const auto [other, step] = nudged(name, valueOf(name));
        const std::vector<WrongSize> moved = wrongSizesMovedBy(other);
        if (moved.empty())
            return;
        const WrongSize& size = moved[0];
        const bool grows = (size.other > size.now) == (step > 0);
        std::int64_t low = 1;
        for (std::int64_t high = 4096; low < high;) {
            const std::int64_t middle = (low + high) / 2;
            const Trial trial = with(name, middle);
            const auto found = trial.shapes.find(size.key);
            const bool isTooLow = found == trial.shapes.end() || found->second.size() <= size.axis
                                      ? middle < valueOf(name).integer()
                                  : grows ? found->second[size.axis] < size.wanted
                                          : found->second[size.axis] > size.wanted;
            (isTooLow ? low : high) = isTooLow ? middle + 1 : middle;
        }
        take(with(name, low));
    }

    TrialBench& m_bench;
    NetworkCall m_given;
    const CheckpointFacts& m_checkpoint;
    /// The unknowns that have a value only because one was tried, and where each was needed.
    std::map<std::string, PythonError> m_holes;
    Names m_stored;
    Trial m_best;
};

std::vector<Candidate> candidatesFor(const Source& source, const NetworkCall& given) {
    if (given.target.empty())
        return candidatesIn(source);
    std::vector<Candidate> candidates{{given.text()}};
    std::size_t calls = 0;
    walk(source.trees().at(source.script()), [&](const Node& node) {
        calls += node.kind == Node::Kind::Call && node[0].text == given.target ? 1 : 0;
        return node.kind != Node::Kind::Class;
    });
    // A bare name leaves open which of the script's calls is meant.
    if (given.text() == given.target && calls > 0)
        std::ranges::copy_if(candidatesIn(source), std::back_inserter(candidates),
                             [&](const Candidate& one) { return one.name.starts_with(given.target + '('); });
    return candidates;
}

} // namespace

std::vector<std::pair<std::string, Value>> argumentsIn(std::string_view text) {
    std::vector<std::pair<std::string, Value>> arguments;
    if (isPythonSource(text))
        for (const auto& [name, value] : NetworkCall::parse(Source(text).call()).keywords)
            if (const Node node = parseExpression(value); node.kind == Node::Kind::Constant && !node.constant.isNone())
                arguments.emplace_back(name.substr(name.rfind('.') + 1), node.constant);
    return arguments;
}

std::string solvedFor(std::string_view text, const CheckpointFacts& checkpoint) {
    const Source source(text);
    const NetworkCall given = NetworkCall::parse(source.call());
    const std::vector<Candidate> candidates = candidatesFor(source, given);
    TrialBench bench(source, checkpoint.tensors);
    std::deque<Solver> solvers;
    std::vector<std::size_t> order;
    for (const Candidate& candidate : candidates) {
        order.push_back(solvers.size());
        solvers.emplace_back(bench, NetworkCall::parse(candidate.name), checkpoint);
    }
    const auto rank = [&](std::size_t at) {
        const Solver& solver = solvers[at];
        return std::tuple(solver.best().misfit, !solver.isAsWritten(), !candidates[at].isUsedByScript);
    };
    std::ranges::stable_sort(order, {}, rank);
    if (!fits(solvers[order[0]].best()) || !solvers[order[0]].isAsWritten())
        for (const std::size_t at : order)
            if (2 * sharedKeys(solvers[at].best()) >= sharedKeys(solvers[order[0]].best()))
                solvers[at].improve();
    std::ranges::stable_sort(order, {}, rank);

    Solver& best = solvers[order[0]];
    const std::size_t shared = sharedKeys(best.best());
    if (!fits(best.best()))
        // The likeliest class says more by why it fails than a helper does by fitting a few keys.
        for (const std::size_t at : order)
            if (const Trial& trial = solvers[at].best();
                trial.failure && (order.size() == 1 || ((candidates[at].isUsedByScript || candidates[at].isOutermost) &&
                                                        2 * shared < checkpoint.tensors.size())))
                throw askingError(source, solvers[at].given(), *trial.failure);
    if (best.best().failure)
        throw askingError(source, best.given(), *best.best().failure);
    if (shared == 0 && order.size() > 1 && given.target.empty())
        return solvedFor(sourceText(source.files(), likeliestNetwork(source)), checkpoint);
    std::vector<std::string> rivals;
    Names made;
    for (const std::size_t at : order)
        if (fits(solvers[at].best()) && rank(at) == rank(order[0]) && made.insert(solvers[at].best().made).second)
            rivals.push_back(candidates[at].name);
    if (rivals.size() > 1)
        throw choiceError(source, "has several networks with the checkpoint's keys and shapes", rivals);
    std::vector<std::string> notes = source.notes();
    if (candidates.size() > 1)
        notes.push_back(concat("Of the networks in the source, ", best.best().call.target,
                               fits(best.best()) ? " has" : " comes nearest to", " the checkpoint's keys."));
    extend(notes, best.account(source));
    return sourceText(source.files(), best.call().text(), notes);
}

} // namespace cairn::python
