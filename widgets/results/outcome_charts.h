#pragma once

#include "core/analysis/evaluation.h"
#include "widgets/base/table_view.h"
#include "widgets/plots/chart.h"

namespace cairn {

struct NamedEvaluation {
    QString name;
    QColor colour;
    const Evaluation* evaluation;
};

Chart predictedAgainstActual(const std::vector<NamedEvaluation>& sides);
Chart residualsChart(const std::vector<NamedEvaluation>& sides);

} // namespace cairn
