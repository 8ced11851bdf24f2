#include "core/network/python/reading/argument_roles.h"

#include "core/base/text.h"

namespace cairn::python {

using enum ArgumentRole;

ArgumentRole roleOf(const std::string& name) {
    const std::string word = concat('_', lowercased(name.substr(name.rfind('.') + 1)), '_');
    const auto has = [&](std::initializer_list<std::string_view> parts) { return mentions(word, parts); };
    if (has({"_use_", "_is_", "_has_", "bidir", "_bias_", "_bilinear_", "batch_norm", "batchnorm", "_tie"}))
        return Flag;
    if (has({"drop", "_p_", "prob", "_lr_", "_eps"}))
        return Rate;
    if (has({"head", "group"}) && !has({"size", "dim"}))
        return Heads;
    if (has({"layer", "depth", "block", "stride"}) && !has({"size", "dim"}))
        return Count;
    if (has({"hid", "emb", "latent", "model", "mlp", "mid", "noise"}))
        return Other;
    if (has({"class", "_out", "nout", "label", "target", "action", "categor", "_y_"}))
        return Outputs;
    if (has({"chan", "_nc_", "_ch_"}))
        return Channels;
    if (has({"_in_", "input", "_nin_", "feat", "_obs", "state", "_x_", "_indim", "column"}))
        return Features;
    if (has({"seq", "window", "look", "step", "length"}))
        return Steps;
    return has({"img", "image", "height"}) ? Side : Other;
}

std::vector<std::string> trialValues(const std::string& name) {
    const ArgumentRole role = roleOf(name);
    if (role == Flag || role == Rate)
        return {role == Flag ? "False" : "0.1"};
    // 96 has many divisors, which sizes are often asked to have.
    if (role == Heads || role == Count)
        return {"1", "2", "[96, 96]", "[1, 1, 1, 1]"};
    return {mentions(name, {"kernel", "patch", "filter_size"}) ? "3" : "96", "[96, 96]", "[96, 96, 96]", "2",
            "[96, 96, 96, 96]"};
}

} // namespace cairn::python
