#include "core/experiment/format_1.h"

namespace cairn {

Experiment migratedFromFormat1(Experiment experiment) {
    DataSpec& data = experiment.data;
    data.splitBy = {SplitRule::Kind::Random};
    data.copiesTogether = false;
    data.table.format1 = data.image.format1 = true;
    data.image.raw = true;
    data.targetWithinReach = false;
    return experiment;
}

} // namespace cairn
