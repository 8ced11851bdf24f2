#include "core/export/python_names.h"

#include "core/base/dotted_path.h"
#include "core/run/run_data.h"

#include <QRegularExpression>

#include <map>
#include <set>

namespace cairn {
namespace {

/// The attributes of nn.Sequential, and `roles` of the exported Residual.
bool isReserved(const std::string& name) {
    static const QRegularExpression reserved(QRegularExpression::anchoredPattern(
        R"(__\w+__|_\w*(hook|state_dict|call_impl)\w*|register_\w+|named_(buffers|children|modules|parameters)|)"
        R"(_(apply|buffers|get_item_by_idx|get_name|modules|named_members|non_persistent_buffers_set|parameters)|)"
        R"(_(replicate_for_data_parallel|slow_forward|version)|[gs]et_(buffer|extra_state|parameter|submodule)|)"
        R"(T_destination|add_module|append|apply|bfloat16|buffers|call_super_init|children|compile|cpu|cuda|double|)"
        R"(dump_patches|eval|extend|extra_repr|float|forward|half|insert|ipu|load_state_dict|modules|mtia|parameters|)"
        R"(pop|requires_grad_|roles|share_memory|state_dict|to|to_empty|train|training|type|xpu|zero_grad)"));
    return reserved.match(QString::fromStdString(name)).hasMatch();
}

std::string renamedPath(const std::string& path, const std::map<std::string, std::string>& renames) {
    if (path.empty())
        return path;
    const auto [above, name] = splitKey(path);
    return childPath(renamedPath(above, renames), renames.contains(name) ? renames.at(name) : name);
}

} // namespace

std::vector<std::string> renameReservedLayers(RunCheckpoint& checkpoint) {
    std::vector<Call> calls = objectiveOf(checkpoint.record).network.calls();
    std::set<std::string> labels;
    forEachCall(calls, [&](const Call& call) { labels.insert(call.label); });
    std::map<std::string, std::string> renames;
    std::vector<std::string> notes;
    for (const std::string& label : labels) {
        if (!isReserved(label))
            continue;
        std::string& name = renames[label] = "layer_" + label;
        while (labels.contains(name))
            name.insert(0, "layer_");
        notes.push_back(concat("The layer ", inQuotes(label), " is called ", inQuotes(name),
                               " in the scripts and their weights, since PyTorch keeps that name for itself."));
    }
    if (renames.empty())
        return notes;
    forEachCall(calls, [&](Call& call) { call.label = renamedPath(call.label, renames); });
    Experiment& experiment = checkpoint.record.experiment;
    experiment.network = formatCalls(calls);
    for (std::string& layer : experiment.recipe.freeze)
        layer = renamedPath(layer, renames);
    for (NamedArray& tensor : checkpoint.state.trainer.model)
        tensor.name = renamedPath(tensor.name, renames);
    return notes;
}

} // namespace cairn
