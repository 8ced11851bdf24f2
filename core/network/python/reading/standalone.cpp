#include "core/network/python/reading/standalone.h"

#include "core/network/python/reading/argument_roles.h"
#include "core/network/python/reading/built_network.h"

#include <algorithm>

namespace cairn::python {
namespace {

/// What Cairn assumes of a class that comes without its imports. Names in annotations may have been left out.
std::string usualImports(const Names& names) {
    std::string text = "from __future__ import annotations\n\nimport argparse\nimport math\n\n";
    return concat(text, names.contains("np") ? "import numpy as np\n" : "",
                  "import torch\nimport torch.nn.functional as F\nfrom torch import nn\n\n");
}

} // namespace

std::vector<SourceFile> standaloneFiles(std::string_view text) {
    const Source source(text);
    const NetworkCall call = NetworkCall::parse(source.call());
    std::optional<BuiltNetwork> network;
    try {
        network.emplace(source, call);
    } catch (const PythonError& error) {
        throw source.errorFrom(error);
    }
    const bool isVariable = TorchRuntime::isModule(network->script().evaluate(call.target));
    const auto refuse = [&](std::string_view what) {
        throw Error("Cairn cannot write ", what, " of ", source.describeLine(0),
                    " as Python. Name the network by a call ", "with plain arguments, such as ", source.describeLine(0),
                    ":Net(hidden=64), and train it again.");
    };
    if (call.followsFile && !isVariable)
        refuse("the arguments");

    std::string globals;
    std::string changes;
    std::vector<std::string> keywords;
    Names parameters;
    for (const auto& [name, fallback] :
         parametersOf(network->script().python(), network->script().evaluate(call.target))) {
        parameters.insert(name);
        const auto own = std::ranges::find(network->arguments(), name, &NetworkArgument::name);
        if (own == network->arguments().end() || own->origin != NetworkArgument::Origin::Unknown)
            continue;
        // The network has done without its value, or with some of its attributes.
        const bool hasAttributes = std::ranges::any_of(
            call.keywords, [&, &whole = name](auto& one) { return one.first.starts_with(whole + '.'); });
        keywords.push_back(concat(name, hasAttributes ? "=_Settings()" : "=None"));
    }
    for (const auto& keyword : call.keywords) {
        const auto& [name, value] = keyword;
        const std::size_t dot = name.find('.');
        // PyTorch's lazy layers find their own sizes, and it can fetch weights.
        if (name.starts_with(lazyPrefix) || name == checkpointIsGiven)
            continue;
        if (std::ranges::count(network->extras(), keyword) == 0)
            keywords.push_back(concat(name, '=', value));
        else if (dot != std::string::npos && parameters.contains(name.substr(0, dot)) && name.rfind('.') == dot)
            changes += concat("    _set(arguments[\"", name.substr(0, dot), "\"], \"", name.substr(dot + 1), "\", ",
                              value, ")\n");
        else if (dot == std::string::npos && !name.starts_with("len_"))
            globals += concat(name, " = ", value, '\n');
        else
            refuse(inQuotes(name));
    }
    std::vector<std::string> passed = call.positional;
    passed.push_back(changes.empty() ? joined(keywords) : "**arguments");
    std::string builder = "\n\ndef build_network():\n";
    if (!changes.empty())
        builder = concat(
            "\n\nclass _Settings(dict):\n    __getattr__ = dict.__getitem__\n\n\ndef _set(settings, name, value):\n",
            "    settings.update({name: value}) if isinstance(settings, dict) else setattr(settings, name, value)\n",
            builder, "    arguments = dict(", joined(keywords), ")\n", changes);
    builder += concat("    return ", call.target, isVariable ? "" : concat('(', joined(passed), ')'), '\n');

    std::vector<SourceFile> files = source.files();
    for (SourceFile& file : files) {
        std::string code = usualImports(freeNames(source.trees().at(file.path))) + globals;
        for (const std::string_view line : linesOf(file.text))
            if (!isMark(line) && !line.starts_with("from __future__"))
                code.append(line) += '\n';
        file.text = code + (&file == files.data() ? builder : "");
    }
    return files;
}

} // namespace cairn::python
