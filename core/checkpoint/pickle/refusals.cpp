#include "core/checkpoint/pickle/refusals.h"

#include "core/checkpoint/pickle/opcode.h"

#include <algorithm>
#include <set>

namespace cairn {
namespace {

/// `words` are separated by spaces.
bool isOneOf(std::string_view word, std::string_view words) {
    return word.find(' ') == std::string_view::npos &&
           concat(' ', words, ' ').find(concat(' ', word, ' ')) != std::string::npos;
}

bool isAllowedTensorClass(std::string_view module, std::string_view name) {
    if (name.ends_with("Storage"))
        return isOneOf(module, "torch torch.cuda") && dtypeOfStorage(name);
    constexpr std::string_view suffix = "Tensor";
    return isOneOf(module, "torch torch.cuda torch.sparse torch.cuda.sparse") && name.ends_with(suffix) &&
           dtypeOfStorage(concat(name.substr(0, name.size() - suffix.size()), "Storage"));
}

bool isAllowed(std::string_view module, std::string_view name) {
    if (module == "torch._utils")
        return isOneOf(name, "_rebuild_tensor _rebuild_tensor_v2 _rebuild_tensor_v3 _rebuild_parameter "
                             "_rebuild_parameter_with_state _rebuild_qtensor _rebuild_sparse_tensor "
                             "_rebuild_nested_tensor _rebuild_meta_tensor_no_storage _rebuild_wrapper_subclass "
                             "_rebuild_device_tensor_from_numpy _rebuild_device_tensor_from_cpu_tensor");
    if (module == "builtins")
        return isOneOf(name, "set bytearray complex") || name.ends_with("Error") || name.ends_with("Exception") ||
               name.ends_with("Warning");
    if (module == "torch" &&
        (dtypeNamed(name) ||
         isOneOf(name, "Size Tensor device per_tensor_affine per_tensor_symmetric "
                       "per_channel_affine per_channel_symmetric per_channel_affine_float_qparams "
                       "int1 int2 int3 int4 int5 int6 int7 uint1 uint2 uint3 uint4 uint5 uint6 uint7")))
        return true;
    return isAllowedTensorClass(module, name) ||
           isOneOf(concat(module, '.', name),
                   "collections.OrderedDict collections.Counter _codecs.encode torch.nn.parameter.Parameter "
                   "torch.serialization._get_layout torch.storage.TypedStorage torch.storage.UntypedStorage "
                   "torch._tensor._rebuild_from_type_v2 torch.nested._internal.nested_tensor.NestedTensor "
                   "torch.nested._internal.nested_tensor._rebuild_njt traceback.FrameSummary traceback.StackSummary");
}

std::string reasonAgainst(std::string_view module, std::string_view name) {
    if (isOneOf(module, "os sys posix nt subprocess runpy socket shutil") ||
        (module == "builtins" && isOneOf(name, "eval exec compile open __import__")))
        return "It can run commands or change files. Do not load this file with weights_only=False.";
    if (module.starts_with("numpy"))
        return "NumPy values are not on PyTorch's allowed list. Save them as tensors or Python numbers.";
    if (module == "__main__")
        return "It was defined in the script that saved the file, so loading needs that code, and runs it.";
    if (module.starts_with("torch.nn.modules"))
        return "A whole module was pickled, and loading it runs its class's code. Save its state_dict() instead.";
    return "It is not on PyTorch's allowed list, because loading would import it and could run its code.";
}

bool usesOnlyKnownOpcodes(const PickleGraph& graph) {
    using enum Opcode;
    std::bitset<256> unknown = graph.opcodesUsed;
    for (const Opcode known :
         {Global,     NewObj,         Reduce,    Build,     Append,     Appends, SetItem,   SetItems, Mark,
          Tuple,      Tuple1,         Tuple2,    Tuple3,    None,       NewTrue, NewFalse,  Proto,    Stop,
          EmptyTuple, EmptyList,      EmptyDict, EmptySet,  BinInt,     BinInt1, BinInt2,   Long1,    BinFloat,
          BinUnicode, ShortBinString, BinGet,    BinPersId, LongBinGet, BinPut,  LongBinPut})
        unknown.reset(static_cast<std::size_t>(known));
    return unknown.none();
}

} // namespace

bool isAllowedGlobal(std::string_view global) {
    const std::size_t dot = global.rfind('.');
    // A line feed would end the name early in a pickle, and leave the rest of it as instructions.
    return dot != std::string_view::npos && global.find('\n') == std::string_view::npos &&
           isAllowed(global.substr(0, dot), global.substr(dot + 1));
}

void addRefusals(const PickleGraph& graph, std::vector<Refusal>& refusals) {
    const auto add = [&](std::string_view name, std::string_view reason) {
        if (std::ranges::find(refusals, name, &Refusal::name) == refusals.end())
            refusals.push_back({std::string(name), std::string(reason)});
    };
    if (!usesOnlyKnownOpcodes(graph))
        add(concat("pickle protocol ", graph.protocol),
            "PyTorch's safe loader knows only some instructions of protocol 2, and this file uses others.");
    if (graph.hasBinaryString)
        add("Python 2 byte string", "PyTorch decodes it as UTF-8 and fails, unless it is given encoding='latin1'.");

    std::set<std::string_view> seen;
    for (const PickleNode& node : graph.nodes) {
        if (node.kind != PickleNode::Kind::Global || refusals.size() >= limits::remarks)
            continue;
        const std::string_view global = node.leaf.text();
        const std::string_view module = global.substr(0, global.rfind('.'));
        const std::string_view name = global.substr(module.size() + 1);
        if (seen.insert(global).second && !isAllowedGlobal(global))
            add(global, reasonAgainst(module, name));
    }
}

} // namespace cairn
