#include "core/network/python/reading/trial_bench.h"

#include "core/network/python/evaluator/limits.h"

#include <algorithm>

namespace cairn::python {
namespace {

/// For all the networks that are tried on one checkpoint.
constexpr std::int64_t mostStepsOfSearch = 100 * stepUnit;

} // namespace

bool fits(const Trial& trial) {
    return trial.misfit.keys <= 1 && trial.misfit.sizes == 0;
}

std::size_t sharedKeys(const Trial& trial) {
    return std::ranges::count_if(trial.shapes, [&](auto& one) { return trial.wanted->contains(one.first); });
}

TrialBench::TrialBench(const Source& source, const StateDict& tensors)
    : m_source(source), m_stepsLeft(mostStepsOfSearch) {
    constexpr std::size_t mostPrefixes = 12;
    Names prefixes{""};
    for (const NamedArray& tensor : tensors)
        for (std::size_t dot = 0, depth = 0; depth < 2 && (dot = tensor.name.find('.', dot) + 1) > 0; ++depth)
            if (prefixes.size() < mostPrefixes)
                prefixes.insert(tensor.name.substr(0, dot));
    // A wrapper such as DataParallel has put its own name before each key.
    for (const std::string& prefix : prefixes) {
        Shapes shapes;
        for (const auto& [name, array] : tensors)
            if (name.starts_with(prefix) && !name.ends_with("num_batches_tracked"))
                shapes[name.substr(prefix.size())] = array.shape();
        m_views.push_back(std::move(shapes));
    }
}

Trial TrialBench::build(const NetworkCall& call) {
    Trial trial{call};
    if (!hasSteps())
        return trial.failure.emplace(0, "Cairn has given up its search for the sizes. Name the network and give them."),
               trial;
    try {
        BuiltNetwork network(m_source, call);
        m_stepsLeft -= static_cast<std::int64_t>(network.script().python().steps());
        trial.arguments = network.arguments();
        for (const Entry& entry : network.entries())
            if (entry.role != Entry::Role::Counter)
                trial.shapes[entry.key] = entry.shape;
        trial.made = network.script().sourceOf(network.instance()).value_or(call.target);
    } catch (const PythonError& error) {
        m_stepsLeft -= 20'000 + static_cast<std::int64_t>(error.steps);
        // A search must not wait for one endless loop after another.
        if (error.steps >= mostSteps)
            throw m_source.errorFrom(error);
        trial.failure = error;
        return trial;
    }
    for (const Shapes& view : m_views) {
        // A key of the file that finds no place costs 4, one that the file lacks 2, and taking a prefix off 1.
        Misfit misfit{4 * std::ssize(m_views[0]) + (&view == m_views.data() ? 0 : 1)};
        for (const auto& [key, shape] : trial.shapes) {
            const auto own = view.find(key);
            misfit.keys += own == view.end() ? 2 : -4;
            for (std::size_t axis = 0; own != view.end() && axis < shape.size(); ++axis)
                misfit.sizes += own->second.size() != shape.size() || own->second[axis] != shape[axis] ? 1 : 0;
        }
        if (misfit < trial.misfit)
            std::tie(trial.misfit, trial.wanted) = std::pair(misfit, &view);
    }
    const auto keyOf = [](const auto& entry) { return entry.first; };
    trial.hasAllKeys = std::ranges::equal(trial.shapes, *trial.wanted, {}, keyOf, keyOf);
    return trial;
}

} // namespace cairn::python
