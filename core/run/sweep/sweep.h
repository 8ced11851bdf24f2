#pragma once

#include "core/experiment/experiment.h"
#include "core/platform/held_folder.h"

namespace cairn {

struct SweepDesign {
    /// Each is KEY=VALUE. A key that comes several times has several values.
    std::vector<std::string> variations;
    std::int64_t seeds = 1;
    /// Draw this many variants at random instead of the whole grid. A value may then hold `uniform(a, b)`,
    /// `loguniform(a, b)` or `randint(a, b)`.
    std::optional<std::int64_t> draws;
};

/// One value for each varied key, as overrides.
using Variant = std::vector<std::string>;

/// Many runs of one experiment in one folder. Trial i is variant i / seeds, with the seed raised by i % seeds.
class Sweep {
public:
    /// Makes the folder, or takes it up again if it holds this very sweep. Throws an Error for a misspelt key.
    static Sweep create(const Experiment& base, const SweepDesign& design, const Path& folder);
    static Sweep open(const Path& folder);
    static bool isIn(const Path& folder);
    /// Whether this is one of the files that say what a sweep's trials are.
    static bool isPlan(const Path& file);

    /// By its present name.
    Path folder() const { return m_folder.place(); }
    /// The path to write an entry of the folder by, which leads into no other that takes its name.
    /// Throws an Error if the sweep has been deleted.
    Path toWrite(const Path& entry) const;
    const std::vector<Variant>& variants() const { return m_variants; }
    std::int64_t seeds() const { return m_seeds; }
    std::int64_t trials() const { return std::ssize(m_variants) * m_seeds; }
    /// It uses one thread unless the experiment says otherwise, however many trials run at once.
    Experiment experimentOf(std::int64_t trial) const;
    Path folderOf(std::int64_t trial) const;
    /// Holds the message of a trial that could not be trained.
    Path failureOf(std::int64_t trial) const;

private:
    Sweep() = default;
    void hold(HeldFolder folder);

    HeldFolder m_folder;
    std::shared_ptr<const File> m_plan;
    Experiment m_base;
    std::vector<Variant> m_variants;
    std::int64_t m_seeds = 1;
};

} // namespace cairn
