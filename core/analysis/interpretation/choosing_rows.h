#pragma once

#include "core/analysis/interpretation/file_hints.h"
#include "core/analysis/interpretation/reading.h"
#include "core/analysis/interpretation/row_errors.h"
#include "core/train/objective.h"

namespace cairn {

Selection typicalRows(const Dataset& data);

/// Weights from elsewhere, and the data to try them on, with its classes in their usual order.
struct ForeignWeights {
    StateDict weights;
    FileHints hints;
    std::shared_ptr<const Dataset> data;
    std::string loss;
    /// Enough of a table's fit rows to fit a scaling on, with every level of each category.
    Selection scalingRows = typicalRows(*data);
};

/// A reading, and how it did.
struct ScoredReading {
    Reading reading;
    RowErrors errors;
    /// Before its outputs were read as suits them.
    Reading entered;
};

/// Some of the fit rows, on which readings are tried. No reported score comes from these.
class ChoosingRows {
public:
    /// `foreign` must outlive this.
    ChoosingRows(const ForeignWeights& foreign, double rows);

    std::int64_t count() const { return std::ssize(m_rows.rows); }
    const Yardstick& yardstick() const { return m_yardstick; }

    /// With `leastSkill`, the outputs are read as suits them best: under another scaling of the target, or as another
    /// order of the classes if that is far better and has this much skill. Empty if the network cannot take the inputs.
    std::optional<ScoredReading> run(Reading reading, std::optional<double> leastSkill, const Progress& progress);

private:
    const Selection& rowsOfShape(const Shape& input);
    std::span<const float> outputsOf(const Objective& objective, Preprocessing preprocessing, const Progress& progress);
    ScoredReading readNumbers(Reading reading, const Scaling& given, std::span<const float> outputs, bool isFree) const;
    ScoredReading readClasses(Reading reading, std::span<const float> probabilities,
                              std::optional<double> leastSkill) const;

    const ForeignWeights& m_foreign;
    Selection m_rows;
    Yardstick m_yardstick;
    std::vector<std::pair<Scaling, Choice>> m_targetScalings;
    std::map<Shape, Selection> m_resized;
    /// By network, for each preprocessing that has been tried.
    std::map<std::string, std::vector<std::pair<Preprocessing, std::vector<float>>>> m_outputs;
};

} // namespace cairn
