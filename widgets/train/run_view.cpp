#include "widgets/train/run_view.h"

#include "core/base/lists.h"
#include "core/base/parse_number.h"
#include "core/run/sweep/sweep.h"

#include <algorithm>

namespace cairn {

RunCurves RunCurves::of(const History& history) {
    RunCurves curves;
    curves.append(history);
    return curves;
}

void RunCurves::append(const History& epochs) {
    for (const EpochMetrics& metrics : epochs) {
        const auto epoch = static_cast<double>(metrics.epoch);
        fitLoss->append(epoch, metrics.fit.loss);
        validationLoss->append(epoch, metrics.validation.loss);
        rate->append(epoch, metrics.learningRate);
        if (!std::isnan(metrics.validation.accuracy)) {
            fitAccuracy->append(epoch, metrics.fit.accuracy);
            validationAccuracy->append(epoch, metrics.validation.accuracy);
        }
        if (!std::isnan(metrics.validation.auc))
            validationAuc->append(epoch, metrics.validation.auc);
    }
}

double valueAt(const Trace& trace, std::int64_t epoch) {
    const auto found = std::ranges::lower_bound(trace.x, static_cast<double>(epoch));
    return found != trace.x.end() && *found == static_cast<double>(epoch) ? trace.y[found - trace.x.begin()]
                                                                          : notMeasured;
}

std::vector<std::string> RunView::caveats() const {
    const bool isJudged = state != RunSummary::State::Training;
    return context ? context->caveatsFor(isJudged ? valueAt(*curves.validationAccuracy, best.epoch) : notMeasured)
                   : std::vector<std::string>();
}

RunView viewOf(const Path& path, const RunRecord& record, const RunState& latest, const History& history) {
    RunView view{path, record.experiment, record.origin, RunCurves::of(history),
                 {},   latest.epoch(),    latest.best,   latest.rateChanges};
    view.context = record.context;
    view.latestMae = latest.validation.mae;
    view.targetScale = record.preprocessing.targetScaling.deviation;
    if (record.origin.kind != Origin::Kind::Branch || record.origin.source.empty())
        return view;
    try {
        view.origin.source = currentPlaceOf(record.origin.source);
        view.parent = RunCurves::of(readMetrics(RunFolder(view.origin.source).metrics()));
    } catch (const std::exception&) {
        view.notes.emplace_back("The curve of the run that this one branched from cannot be read.");
    }
    return view;
}

RunView readRunView(const Path& folder) {
    const StoredRun stored = openRun(folder);
    RunView view = viewOf(stored.folder.path(), stored.record, stored.latest, stored.history);
    view.state = summariseRun(folder).state;
    extend(view.notes, stored.notes);
    const std::int64_t trial = parseNumber<std::int64_t>(view.path.filename().native()).value_or(-1);
    if (trial >= 0 && Sweep::isIn(view.path.parent_path()))
        if (const Sweep sweep = Sweep::open(view.path.parent_path()); trial < sweep.trials())
            view.variant = sweep.variants()[trial / sweep.seeds()];
    return view;
}

} // namespace cairn
