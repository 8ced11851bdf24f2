#include "core/analysis/loading/source_solving.h"

#include "core/network/python/reading/solving.h"
#include "core/network/python/reading/source.h"

#include <algorithm>

namespace cairn {
namespace {

bool isPlain(const Value& value) {
    const auto* const list = value.getIf<Sequence>();
    const auto* const real = value.getIf<double>();
    if (list)
        return list->items.size() > 1 && list->items.size() < 100 &&
               std::ranges::all_of(list->items, &Value::getIf<std::int64_t>);
    return value.getIf<bool>() || value.getIf<std::int64_t>() || (real && std::isfinite(*real)) ||
           value.getIf<std::string>();
}

/// From the places where Lightning, nanoGPT and most scripts keep a network's arguments.
std::vector<std::pair<std::string, Value>> settingsIn(const Value& root) {
    std::vector<std::pair<std::string, Value>> settings;
    const auto take = [&](const Value& holder) {
        const Value& named = holder.getIf<Object>() ? holder.getIf<Object>()->state : holder;
        for (const auto& [name, value] : named.getIf<Dict>() ? named.entries() : Dict().entries)
            if (name.getIf<std::string>() && isPlain(value))
                settings.emplace_back(name.text(), value);
    };
    for (const char* key :
         {"hyper_parameters", "hparams", "model_args", "model_config", "model_kwargs", "config", "args"})
        if (const Value* const holder = root.find(key))
            take(*holder);
    take(root);
    return settings;
}

} // namespace

std::string solvedNetwork(const std::string& network, const WeightFile& file, bool withData) {
    if (!python::isPythonSource(network))
        return network;
    return python::solvedFor(network, {file.tensors(),
                                       file.own ? python::argumentsIn(file.own->record.experiment.network)
                                                : settingsIn(file.checkpoint.root),
                                       withData});
}

} // namespace cairn
