#include "core/run/sweep/sweep.h"

#include "core/base/error.h"
#include "core/base/lists.h"
#include "core/base/value_lists.h"
#include "core/experiment/format_1.h"
#include "core/experiment/toml.h"
#include "core/network/notation/arguments.h"
#include "core/network/python/reading/source.h"
#include "core/run/storage/run_checkpoint.h"
#include "core/run/storage/run_folder.h"

#include <algorithm>
#include <iomanip>
#include <random>
#include <set>

namespace cairn {
namespace {

constexpr std::int64_t mostTrials = 100'000;
constexpr const char* planFile = "sweep.toml";
constexpr const char* baseFile = "base.toml";

/// The values of each key, in the order in which the keys first come.
std::vector<std::vector<std::string>> axesOf(const std::vector<std::string>& variations) {
    std::vector<std::vector<std::string>> axes;
    for (const std::string& variation : variations) {
        const std::size_t equals = variation.find('=');
        if (equals == std::string::npos)
            throw Error(inQuotes(variation), " is not KEY=VALUE, such as train.batch_size=32.");
        const auto axis = std::ranges::find_if(
            axes, [&](const auto& values) { return values[0].starts_with(variation.substr(0, equals + 1)); });
        (axis == axes.end() ? axes.emplace_back() : *axis).push_back(variation);
    }
    return axes;
}

/// From 0 up to 1, and the same on every machine, which the standard's distributions are not.
double drawFraction(std::mt19937_64& engine) {
    return std::ldexp(static_cast<double>(engine() >> 11), -53);
}

std::string drawFrom(const Call& call, double fraction) {
    const Arguments range(call, "low, high");
    const double low = range.number("low", call.name == "loguniform" ? 1e-300 : -1e300);
    const double high = range.number("high", low);
    if (call.name == "randint")
        return concat(std::llround(low + std::floor(fraction * (high - low + 1))));
    return concat(std::setprecision(4),
                  call.name == "uniform" ? std::lerp(low, high, fraction) : low * std::pow(high / low, fraction));
}

/// The text with a number in place of each distribution. Without an engine, a distribution is an Error.
std::string withDraws(std::string text, std::mt19937_64* engine) {
    for (const std::string_view name : {"loguniform(", "uniform(", "randint("}) {
        for (std::size_t at = 0; (at = text.find(name)) != std::string::npos;) {
            if (!engine)
                throw OptionError(text + " draws at random. Say how many draws to make.", "Use --random N.");
            const std::size_t length = std::min(text.find(')', at), text.size()) + 1 - at;
            text.replace(at, length,
                         drawFrom(parseCall(text.substr(at, length), "distribution"), drawFraction(*engine)));
        }
    }
    return text;
}

std::vector<Variant> variantsOf(const SweepDesign& design, std::int64_t seed) {
    const auto axes = axesOf(design.variations);
    double count = 1;
    for (const auto& axis : axes)
        count *= static_cast<double>(axis.size());
    count = design.draws ? static_cast<double>(*design.draws) : count;
    if (design.seeds < 1 || count < 1 || count * static_cast<double>(design.seeds) > mostTrials)
        throw Error("A sweep has from 1 to ", formatCount(mostTrials), " runs, but this one would have ",
                    formatScore(count * static_cast<double>(design.seeds)), '.');
    std::mt19937_64 engine(static_cast<std::uint64_t>(seed));
    std::vector<Variant> variants(static_cast<std::size_t>(count));
    for (std::size_t index = 0; index < variants.size(); ++index) {
        std::size_t stride = variants.size();
        for (const auto& axis : axes) {
            const std::size_t choice = design.draws ? engine() : index / (stride /= axis.size());
            variants[index].push_back(withDraws(axis[choice % axis.size()], design.draws ? &engine : nullptr));
        }
    }
    // The same values would only give the same runs again.
    std::set<Variant> seen;
    std::erase_if(variants, [&](const Variant& variant) { return !seen.insert(variant).second; });
    return variants;
}

/// A varied path is relative to the current folder, which will be another when the sweep is taken up again.
Variant withAbsolutePaths(const Experiment& base, Variant variant) {
    for (std::string& assignment : variant) {
        Experiment changed = base;
        try {
            applyOverrides(changed, {assignment});
        } catch (const Error& error) {
            if (assignment.find(',') == std::string::npos)
                throw;
            throw OptionError(error.what(), "Each value takes a --vary of its own.");
        }
        for (const SettingChange& change : differences(base, changed))
            if (change.key == "data.source" || change.key == "data.validation" || change.key == "data.test")
                assignment = change.asOverride();
        constexpr std::string_view key = "network=";
        const std::string network = assignment.starts_with(key) ? assignment.substr(key.size()) : "";
        if (const auto reference = python::splitReference(network); reference && !python::isPythonSource(network))
            assignment = concat(key, std::filesystem::absolute(reference->first).string(),
                                network.substr(reference->first.size()));
    }
    return variant;
}

} // namespace

Sweep Sweep::create(const Experiment& base, const SweepDesign& design, const Path& folder) {
    Sweep sweep;
    sweep.m_base = base;
    // One split for every trial, or the rows that test the winner would have had a say in the ranking.
    sweep.m_base.data.splitSeed = base.data.splitSeed.value_or(base.seed);
    sweep.m_seeds = design.seeds;
    for (const Variant& variant : variantsOf(design, base.seed))
        sweep.m_variants.push_back(withAbsolutePaths(base, variant));
    for (std::int64_t trial = 0; trial < sweep.trials(); trial += design.seeds)
        if (sweep.experimentOf(trial).monitor != sweep.experimentOf(0).monitor)
            throw Error("A sweep ranks its runs by train.monitor, so that cannot vary. Make one sweep for each.");
    if (isIn(folder)) {
        Sweep held = open(folder);
        if ((held.m_base != sweep.m_base && held.m_base != migratedFromFormat1(base)) ||
            held.m_variants != sweep.m_variants || held.m_seeds != design.seeds)
            throw Error(folder.string(), " already holds another sweep. Choose another folder.");
        return held;
    }
    clearUnfinished(folder);
    if (std::filesystem::exists(folder) && !std::filesystem::is_empty(folder))
        throw Error(folder.string(), " is not empty. Choose a new folder for the sweep.");
    NewFolder made(folder);
    replaceFile(made.draft() / baseFile, formatExperiment(sweep.m_base, made.home()));
    const Value variants = listOf(sweep.m_variants, [](const Variant& variant) { return listOf(variant); });
    replaceFile(made.draft() / planFile,
                formatToml(Value::dict({{"format", formatVersion}, {"seeds", design.seeds}, {"variants", variants}})));
    sweep.hold(made.publish(planFile));
    return sweep;
}

Sweep Sweep::open(const Path& folder) {
    Sweep sweep;
    const Value plan = parseToml(readFile(folder / planFile), (folder / planFile).string()).root;
    sweep.m_base = loadExperiment(folder / baseFile);
    sweep.hold(HeldFolder(folder));
    try {
        if (plan.at("format").integer() > formatVersion)
            throw Error("It comes from a later Cairn.");
        if (plan.at("format").integer() == 1)
            sweep.m_base = migratedFromFormat1(sweep.m_base);
        sweep.m_seeds = std::clamp<std::int64_t>(plan.at("seeds").integer(), 1, mostTrials);
        sweep.m_variants = mapped(plan.at("variants").items(), textsIn);
    } catch (const Error& error) {
        throw Error((folder / planFile).string(), " cannot be read. ", error.what());
    }
    return sweep;
}

bool Sweep::isIn(const Path& folder) {
    std::error_code unreadable;
    return std::filesystem::exists(folder / planFile, unreadable) &&
           std::filesystem::exists(folder / baseFile, unreadable);
}

bool Sweep::isPlan(const Path& file) {
    return (file.filename() == planFile || file.filename() == baseFile) && isIn(file.parent_path());
}

void Sweep::hold(HeldFolder folder) {
    m_folder = std::move(folder);
    m_plan = std::make_shared<const File>(m_folder.path() / planFile, File::Mode::Read);
}

Path Sweep::toWrite(const Path& entry) const {
    if (!isInPlace(*m_plan))
        throw Error("The sweep ", folder().string(), " was deleted or replaced while it trained, so it has stopped.");
    return m_folder.path() / entry.filename();
}

Experiment Sweep::experimentOf(std::int64_t trial) const {
    Experiment experiment = m_base;
    applyOverrides(experiment, m_variants.at(trial / m_seeds));
    experiment.seed += trial % m_seeds;
    experiment.recipe.threads = std::max(1, experiment.recipe.threads);
    return experiment;
}

Path Sweep::folderOf(std::int64_t trial) const {
    const auto digits = static_cast<int>(std::max<std::size_t>(3, std::to_string(trials() - 1).size()));
    return folder() / concat(std::setfill('0'), std::setw(digits), trial);
}

Path Sweep::failureOf(std::int64_t trial) const {
    return folderOf(trial) += "-failed.txt";
}

} // namespace cairn
