#include "core/network/notation/layer_names.h"

#include <set>

namespace cairn {

void settleLabels(std::vector<Call>& calls) {
    std::set<std::string> taken;
    for (const Call& call : calls)
        taken.insert(call.label);
    for (std::size_t position = 0; position < calls.size(); ++position) {
        Call& call = calls[position];
        if (call.label == std::to_string(position))
            call.label.clear();
        else if (call.label.empty() && taken.contains(std::to_string(position)))
            call.label = concat(lowercased(call.name), '_', position);
        settleLabels(call.children);
    }
}

} // namespace cairn
